import type { Verdict } from "../../core/board/work-event.ts";
import { digest } from "../../system/files/digest.ts";
import { readJson, writeJson } from "../../system/files/files.ts";
import type { ShellResult } from "../../system/process/supervise.ts";
import { queued } from "../../system/queued.ts";
import { runBotCommand } from "../../turns/bot-command.ts";
import type { Context } from "../../turns/context.ts";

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
  return context.settings.config.parallel_checks === 1 ? queued(`checks ${context.workspace.root}`, run) : run();
}

async function check(
  context: Context,
  name: string,
  { open, tree, since, code }: Target,
  { signal, baseline = false }: CheckOptions,
): Promise<Checked> {
  const line = context.settings.config.checks[name];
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
    runBotCommand(context, `check ${name}`, line, cwd, signal, { ROUNDS_BASE: base }, { as: `check:${name}` });
  const first = await run();
  const last = first.kind === "failed" ? await run() : first;
  if (last.kind === "passed")
    return first === last ? { verdict: "passed", output: "" } : { verdict: "flaky", output: first.output };
  return { verdict: "failed", output: `$ ${line}\n${last.output}${last.kind === "timed-out" ? "\n(timed out)" : ""}` };
}
