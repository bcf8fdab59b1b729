import type { State } from "../board/state.ts";
import type { Turn } from "../board/turn.ts";
import type { Baseline } from "../board/work.ts";
import type { Convention } from "../protocol/commit-message.ts";
import type { Message } from "../protocol/message/message.ts";
import type { Abilities } from "../protocol/settings/abilities.ts";

/** What a briefing is made from: the state, and what the engine has read from files. */
export interface Material {
  state: State;
  turn: Pick<Turn, "agent" | "kind" | "task" | "round" | "offered">;
  /** How this agent answers: through the MCP tools, or by running `rounds`. */
  via: Abilities["reportsBy"];
  /** Whether it is taken by hand although no turn is due. */
  unowed?: boolean;
  checkpoint?: string;
  /** The paths of its `knowhow/` notes. */
  knowhow: string[];
  /** The text of `MEMORY.md`, for the lines that the user typed into it. */
  memory?: string;
  /** In a workflow that began at a later stage: the documents that the user's goal names. */
  named?: { path: string; text: string }[];
  /** For the recruiter: what it can propose. */
  onOffer?: Record<"presets" | "workflows", { name: string; description: string }[]>;
  /** For a review: the task's change. */
  diff?: string;
  /** How the checks stood before its task, if that has only just been found out. */
  baseline?: Baseline;
  /** Its folder, when that is not the project. */
  folder?: string;
  /** Files in its folder that hold conflict markers. */
  conflicts?: string[];
  /** The line and output of a `setup` that failed in its folder. */
  setupFailure?: string;
  /** If its work is committed for it: how the project words its commits. */
  commits?: Convention;
  /** The shell lines of the configured checks, by name. */
  checks: Record<string, string>;
  workspace: string;
  /** The bodies of all of a task's reports, as the state keeps only the last. */
  reportsOn?(id: string): string[];
  /** The message in a file, if that can still be read. */
  read(file: string): Message | undefined;
}

/** How this agent fetches what its briefing left out. */
export function fetching({ via }: Pick<Material, "via">, what: "task" | "message" | "diff" | "board", id = ""): string {
  if (via === "tools") return what === "board" ? "look_up with no arguments" : `look_up ${what}=${id}`;
  const commands = { task: `task show ${id}`, diff: `task show ${id} --diff`, message: `inbox ${id}`, board: "board" };
  return `rounds ${commands[what]}`;
}
