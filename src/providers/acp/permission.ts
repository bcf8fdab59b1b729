import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { ToolCallUpdate } from "@agentclientprotocol/sdk";
import { isInside } from "../../system/files/folders.ts";
import { permits } from "../access/permits.ts";
import type { Rules } from "./job.ts";

/** The commands that an agent without the MCP server uses to report and look things up. */
const ROUNDS_COMMANDS = ["send", "end-turn", "board", "task show", "memory list", "memory show"].map(
  (command) => `rounds ${command} *`,
);
/** Tools with no `kind` that only organise the agent's own work. A subagent's calls are checked separately. */
const HARMLESS = /^(todo_?(read|write)|skill|task)$/i;
const PATH_FIELDS = ["path", "file_path", "filePath", "filepath"];

export const isEdit = ({ kind }: ToolCallUpdate): boolean => kind === "edit" || kind === "delete" || kind === "move";

/** Whether the role's level lets an agent make this call. */
export function allows(rules: Rules, call: ToolCallUpdate): boolean {
  const paths = pathsOf(call).map((path) => real(resolve(rules.cwd, path)));
  const below = (folders: string[]) => (path: string) => folders.some((folder) => isInside(real(folder), path));
  if (isEdit(call) && (rules.level === "read-only" || paths.some(below(rules.protect)))) return false;
  // Refuse mode switches: in another mode the agent would stop asking.
  if (call.kind === "switch_mode") return false;
  if (rules.level === "bypass") return true;
  if (isEdit(call))
    return paths.length > 0 && paths.every(below([rules.cwd])) && !paths.some(below([join(rules.cwd, ".git")]));
  switch (call.kind) {
    case "think":
      return true;
    case "read":
    case "search":
      return paths.every(below([rules.cwd, ...rules.readable]));
    case "fetch":
      return rules.web;
    case "execute": {
      const { commands } = rules;
      if (commands === "any") return true;
      return permits({ ...commands, patterns: [...commands.patterns, ...ROUNDS_COMMANDS] }, commandOf(call));
    }
    default: {
      const name = call.name ?? call.title ?? "";
      if (HARMLESS.test(name) || rules.servers === "all") return true;
      return ["rounds", ...rules.servers].some((server) => isToolOf(server, name));
    }
  }
}

/** The protocol has no field for it. Most agents put it in the input, and Gemini CLI only in the title. */
export function commandOf(call: ToolCallUpdate): string {
  const { command } = inputOf(call);
  return (typeof command === "string" ? command : (call.title ?? "")).trim();
}

export const inputOf = ({ rawInput }: ToolCallUpdate): Record<string, unknown> =>
  typeof rawInput === "object" && rawInput !== null ? { ...rawInput } : {};

export function pathsOf(call: ToolCallUpdate): string[] {
  const input = inputOf(call);
  return [
    ...(call.locations ?? []).map(({ path }) => path),
    ...(call.content ?? []).flatMap((item) => (item.type === "diff" ? item.path : [])),
    ...PATH_FIELDS.map((field) => input[field]).filter((path) => typeof path === "string"),
  ];
}

/** Each agent has its own way to name a server's tool: `rounds_end_turn`, `mcp__rounds__end_turn`, `end_turn (rounds MCP Server)`. */
export function isToolOf(server: string, name: string): boolean {
  const bare = name.replace(/^mcp[_.]+/i, "");
  return (
    (bare.startsWith(server) && /^[-_:/.]/.test(bare.slice(server.length))) || name.endsWith(`(${server} MCP Server)`)
  );
}

const real = (path: string): string =>
  existsSync(path) ? realpathSync.native(path) : join(real(dirname(path)), basename(path));
