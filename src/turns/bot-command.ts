import { EXIT, Failure } from "../core/protocol/failure.ts";
import { digest } from "../system/files/digest.ts";
import { runShell, type ShellResult } from "../system/process/supervise.ts";
import { endTree } from "../system/process/tree.ts";
import type { Context } from "./context.ts";

/** Thrown through whatever was waiting for a command when the run is stopped. */
export class Stopped extends Failure {}

const BOT_MARK = "ROUNDS_BOT_MARK";
const markOf = ({ workspace }: Context): string => digest(workspace.root);

/** Only the holder of a workspace's lock runs its commands, so any that the next holder finds are a killed run's. */
export const endBotCommands = (context: Context): Promise<void> => endTree({ mark: `${BOT_MARK}=${markOf(context)}` });

export async function runBotCommand(
  context: Context,
  label: string,
  line: string,
  cwd: string,
  signal: AbortSignal,
  env?: Record<string, string>,
): Promise<ShellResult> {
  context.emit({ kind: "bot-busy", label, busy: true });
  const timeoutMs = context.settings.config.limits.turn_timeout;
  const result = await runShell(line, { cwd, env: { ...env, [BOT_MARK]: markOf(context) }, signal, timeoutMs });
  context.emit({ kind: "bot-busy", label, busy: false });
  if (result.kind === "interrupted") throw new Stopped(`${label} was stopped.`, EXIT.interrupted);
  return result;
}
