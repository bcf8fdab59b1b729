import type { Task } from "../protocol/task.ts";
import type { Crashes } from "./crashes.ts";
import type { Patch } from "./patch.ts";
import type { Pause } from "./pause.ts";
import type { Mail, Memory, Phase, Question, Request } from "./state.ts";
import type { Team } from "./team.ts";
import type { Turn, TurnEnd } from "./turn.ts";
import type { Checkpoint, Work } from "./work.ts";
import type { WorkEvent } from "./work-event.ts";

/** What a turn's end counts as. Only `failed` is the agent's fault; a turn that was cut off is simply tried again. */
export type TurnResult = "finished" | "failed" | "cut-off";

/** A decision, as the journal stores it. Replaying it runs no rules, so a later release cannot change history. */
export type Event =
  | { kind: "team-changed"; team: Team }
  | { kind: "message-folded"; file: string; hash: string; from?: string; refused?: string }
  /** Ends a fold. The turns named are over and all their messages are folded. */
  | { kind: "fold-ended"; turns: string[] }
  | { kind: "mail-sent"; mail: Mail }
  | { kind: "mail-read"; by: string; ids: string[] }
  | Notice
  | { kind: "task-created"; task: Task; root?: string; key?: string }
  | { kind: "task-changed"; id: string; by: string; set: Patch<Task>; note?: string; why?: string; quiet?: true }
  | WorkEvent
  | { kind: "task-woken"; id: string }
  | { kind: "tasks-archived"; tasks: Task[]; work: Work[] }
  /** Task numbers below `next` are never given out. */
  | { kind: "ids-reserved"; next: number }
  | { kind: "request-opened"; request: Request }
  | { kind: "request-settled"; id: string }
  | { kind: "question-asked"; question: Question }
  | { kind: "question-answered"; id: string }
  | { kind: "checkpoint-noted"; agent: string; checkpoint: Checkpoint }
  | { kind: "memory-kept"; memory: Memory }
  | { kind: "memory-dropped"; id: string }
  /** `path` is relative to the workspace. */
  | { kind: "file-written"; path: string; text: string }
  /** The user has approved these values. They are set in the config as it is by then. */
  | { kind: "config-changed"; changes: Record<string, unknown> }
  | { kind: "phase-began"; round: number; phase: Phase }
  | { kind: "turn-started"; turn: Turn; pinned: string[]; woken: boolean }
  | { kind: "turn-ended"; id: string; end: TurnEnd; result: TurnResult }
  /** A turn by hand has sent its `turn-end`, and waits for its work to be collected. */
  | { kind: "turn-handed-in"; id: string }
  /** A briefing was read and no work followed, so the turn is discarded. */
  | { kind: "turn-abandoned"; id: string }
  /** A `turn-end` from an agent that had not begun a turn. */
  | { kind: "turn-taken-by-hand"; agent: string; task?: string }
  | { kind: "run-started"; scope: string[] }
  | { kind: "run-ended"; reason: string }
  | { kind: "crash-noted"; model: string; crashes: Crashes }
  /** The user may have changed accounts, so the percentages that were read no longer hold. */
  | { kind: "subscription-forgotten"; account: string }
  /** `provider` names an account or one of its models. */
  | { kind: "provider-paused"; provider: string; pause: Pause };

/** A line from the bot. It goes into the room's receipt and to its reader's mail. */
export interface Notice {
  kind: "notice";
  to: string;
  text: string;
  wakes: boolean;
  room?: string;
  /** Set on replies to a message, so that a notice read in a preview is recognised after the fold. */
  id?: string;
  /** Set if it says that a part of that message was left out. */
  warning?: string;
}

export type EventOf<K extends Event["kind"]> = Extract<Event, { kind: K }>;

/** One line of the journal. `at` rises strictly from one to the next. */
export interface Commit {
  seq: number;
  at: number;
  events: Event[];
}

export const confirm = (to: string, text: string): Notice => ({ kind: "notice", to, text, wakes: false });
export const alert = (to: string, text: string): Notice => ({ kind: "notice", to, text, wakes: true });

/**
 * Whether it counts as progress: a new task or a status change. A return to pending does not, as agents could loop on
 * it.
 */
export const isProgress = (event: Event): boolean =>
  event.kind === "task-created" ||
  (event.kind === "task-changed" && (event.set.status ?? "pending") !== "pending" && !event.quiet);

export const changesBoard = (event: Event): boolean =>
  event.kind === "task-created" ||
  event.kind === "task-changed" ||
  event.kind === "tasks-archived" ||
  event.kind === "ids-reserved";

export const changesMemory = ({ kind }: Event): boolean => kind === "memory-kept" || kind === "memory-dropped";
