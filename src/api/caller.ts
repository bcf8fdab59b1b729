import { relative, sep } from "node:path";
import { EXIT, Failure } from "../core/protocol/failure.ts";
import { USER } from "../core/protocol/message/message.ts";
import { readName } from "../core/protocol/names.ts";
import { pluginSender } from "../core/protocol/plugin-name.ts";
import { liveRun } from "../store/lock/lock.ts";
import type { Workspace } from "../store/workspace.ts";
import { descendsFrom, isVisible } from "../system/process/identity.ts";

/** Who is speaking. */
export interface Caller {
  name: string;
  /** The engine's turn that this process belongs to. */
  turn?: string;
  /** True for the user at this machine, or their own session as this agent. Only such messages are signed. */
  vouched: boolean;
}

/** In a turn, its agent. Otherwise the name given, the session's agent, the agent whose folder this is, or the user. */
export function callerOf(workspace: Workspace, as?: string): Caller {
  const { ROUNDS_AGENT, ROUNDS_TURN, ROUNDS_PLUGIN } = process.env;
  if (ROUNDS_PLUGIN) return { name: pluginSender(ROUNDS_PLUGIN), vouched: false };
  if (ROUNDS_AGENT && ROUNDS_TURN) return { name: readName(ROUNDS_AGENT), turn: ROUNDS_TURN, vouched: false };
  const own = ROUNDS_AGENT || agentOfFolder(workspace);
  const name = readName(as || own || USER);
  const run = liveRun(workspace);
  return { name, vouched: (!own || readName(own) === name) && !(run && isVisible(run) && descendsFrom(run.pid)) };
}

/** Guards an action that only the user may take. */
export function theUser(workspace: Workspace, verb: string): Caller {
  const caller = callerOf(workspace);
  if (caller.name === USER && caller.vouched) return caller;
  const where = caller.name === USER ? "a process that the run started" : `${caller.name}'s turn, session or folder`;
  throw new Failure(
    `Only the user can ${verb}, and this is ${where}. The user runs it in a terminal of their own, in the project.`,
  );
}

export function anAgent(workspace: Workspace, as?: string): Caller {
  const caller = callerOf(workspace, as);
  if (caller.name === USER)
    throw new Failure("Which agent? Name it with --as NAME, or run this in its folder.", EXIT.usage);
  return caller;
}

function agentOfFolder(workspace: Workspace): string | undefined {
  const [folder] = relative(workspace.path("agents"), process.cwd()).split(sep);
  return folder && !/^[._]/.test(folder) ? folder : undefined;
}
