import type { Verdict } from "../../board/event.ts";
import { queued } from "../../git/queued.ts";
import { EXIT, Failure } from "../../protocol/failure.ts";
import { runShell, type ShellResult } from "../../providers/process/supervise.ts";
import { endTree } from "../../providers/process/tree.ts";
import { digest } from "../../workspace/files/digest.ts";
import { readJson, writeJson } from "../../workspace/files/files.ts";
import type { Context } from "../context.ts";

/** What a check looks at. */
export interface Target {
  tree: string;
  /** What the change is measured against. Unset if there is no change. */
  since?: string;
  /** Set if it is a commit, which another machine can check. */
  code?: { commit: string; base: string };
  /** Only called if the check really has to run. `base` is `since` as a commit, which it gets as `ROUNDS_BASE`. */
  open(): Promise<{ cwd: string; base?: string }>;
}

export interface Checked {
  verdict: Verdict;
  output: string;
}

/** Thrown through whatever was waiting for a command when the run is stopped. */
export class Stopped extends Failure {}

/** A baseline's failure is remembered for the run, so that a broken project is not checked again before every task. */
const failedBaselines = new WeakMap<Context, Map<string, Checked>>();

interface CheckOptions {
  signal: AbortSignal;
  baseline?: boolean;
}

/** Runs a configured check, unless it has passed on this very tree. One that fails gets a second run. */
export function runCheck(context: Context, name: string, target: Target, options: CheckOptions): Promise<Checked> {
  const run = (): Promise<Checked> => check(context, name, target, options);
  // The scheduler holds gates to the limit, but a baseline runs as part of a turn.
  return context.setup.config.parallel_checks === 1 ? queued(`checks ${context.workspace.root}`, run) : run();
}

async function check(
  context: Context,
  name: string,
  { open, tree, since, code }: Target,
  { signal, baseline = false }: CheckOptions,
): Promise<Checked> {
  const line = context.setup.config.checks[name];
  if (line === undefined) return { verdict: "failed", output: `The check ${name} is no longer in bot/config.yaml.` };
  const key = digest(`${tree}\n${line}`);
  // A check may test only what changed since its base, so a pass vouches for no change from another base.
  const pass = context.workspace.local("passes", key);
  const passedSince = readJson<string[]>(pass);
  if (passedSince && (!since || passedSince.includes(since))) return { verdict: "cached", output: "" };
  const failures = failedBaselines.get(context) ?? new Map<string, Checked>();
  const known = baseline && failures.get(key);
  if (known) return known;

  const { remote } = context;
  const checked = await (remote && code
    ? remote.check(name, code, signal)
    : checkHere(context, name, line, open, signal));
  if (checked.verdict === "failed") failedBaselines.set(context, failures.set(key, checked));
  else writeJson(pass, [...(passedSince ?? []), since ?? tree]);
  return checked;
}

async function checkHere(
  context: Context,
  name: string,
  line: string,
  open: Target["open"],
  signal: AbortSignal,
): Promise<Checked> {
  const { cwd, base = "" } = await open();
  const run = (): Promise<ShellResult> =>
    runBotCommand(context, `check ${name}`, line, cwd, signal, { ROUNDS_BASE: base });
  const first = await run();
  const last = first.kind === "failed" ? await run() : first;
  if (last.kind === "passed")
    return first === last ? { verdict: "passed", output: "" } : { verdict: "flaky", output: first.output };
  return { verdict: "failed", output: `$ ${line}\n${last.output}${last.kind === "timed-out" ? "\n(timed out)" : ""}` };
}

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
  const timeoutMs = context.setup.config.limits.turn_timeout;
  const result = await runShell(line, { cwd, env: { ...env, [BOT_MARK]: markOf(context) }, signal, timeoutMs });
  context.emit({ kind: "bot-busy", label, busy: false });
  if (result.kind === "interrupted") throw new Stopped(`${label} was stopped.`, EXIT.interrupted);
  return result;
}
