import { randomUUID } from "node:crypto";
import { EXIT, Failure } from "../core/protocol/failure.ts";
import { NO_GRANTS, sandboxGrants } from "../core/protocol/settings/sandbox.ts";
import { registriesOf } from "../store/registries.ts";
import { digest } from "../system/files/digest.ts";
import { folderEnvironment } from "../system/git/folder-environment.ts";
import { runShell, type ShellOptions } from "../system/process/supervise.ts";
import { endTree } from "../system/process/tree.ts";
import { sandboxPolicy } from "../system/sandbox/policy.ts";
import { runSandboxed, type SandboxedResult } from "../system/sandbox/run-sandboxed.ts";
import type { Context, Ports } from "./context.ts";
import { hasSandbox, protectedFolders } from "./permissions.ts";

/** What it takes to make a folder and run a command in it. None of that needs the lock. */
export type CommandContext = Pick<Context, "workspace" | "settings" | "repo" | "emit"> & Pick<Ports, "remote">;

/** Thrown through whatever was waiting for a command when the run is stopped. */
export class Stopped extends Failure {}

export interface BotCommandOptions {
  /** Its name in `sandbox.outside`: `check:<name>`, `setup` or `hooks`. */
  as?: string;
  /** More folders that it may write, such as one for test results. */
  write?: string[];
  /** Runs it with the user's rights. Only the user may decide that. */
  outside?: boolean;
  onOutput?: ShellOptions["onOutput"];
  /** A limit below `turn_timeout`. */
  timeoutMs?: number;
}

const BOT_MARK = "ROUNDS_BOT_MARK";
const markOf = ({ workspace }: CommandContext): string => digest(workspace.root);

/**
 * Kills leftover bot commands. Only the lock's holder runs them, so any that the next holder finds are from a killed
 * run.
 */
export const endBotCommands = (context: Context): Promise<void> => endTree({ mark: `${BOT_MARK}=${markOf(context)}` });

/** Runs a check, `setup` or a commit hook. They run agents' code, so they get the agents' sandbox. */
export async function runBotCommand(
  context: CommandContext,
  label: string,
  line: string,
  cwd: string,
  signal: AbortSignal,
  extraEnv?: Record<string, string>,
  { as = "", write, outside, onOutput, timeoutMs = Number.POSITIVE_INFINITY }: BotCommandOptions = {},
): Promise<SandboxedResult> {
  const { workspace } = context;
  const { config } = context.settings;
  const grants = sandboxGrants(config) ?? NO_GRANTS;
  const env = { ...folderEnvironment(cwd, "check"), ...extraEnv };
  const mark = { [BOT_MARK]: markOf(context) };
  const options = { cwd, signal, onOutput, timeoutMs: Math.min(timeoutMs, config.limits.turn_timeout) };

  const run = async (): Promise<SandboxedResult> => {
    if (outside || grants.outside.includes(as) || !hasSandbox(config))
      return { ...(await runShell(line, { ...options, env: { ...env, ...mark } })), refused: [] };
    const where = { cwd, project: workspace.project, protect: protectedFolders(workspace, cwd) };
    const policy = sandboxPolicy({
      ...where,
      registries: registriesOf(workspace),
      grants,
      owner: randomUUID(),
      writesFolder: true,
      write,
      env,
    });
    return runSandboxed(line, policy, { ...options, env: mark });
  };

  context.emit({ kind: "bot-busy", label, busy: true });
  const result = await run().finally(() => context.emit({ kind: "bot-busy", label, busy: false }));
  if (result.kind === "interrupted") throw new Stopped(`${label} was stopped.`, EXIT.interrupted);
  return result;
}
