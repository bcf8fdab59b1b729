import { existsSync } from "node:fs";
import type { Verdict } from "../board/event.ts";
import { EXIT, Failure } from "../protocol/failure.ts";
import { runShell, type ShellResult } from "../providers/supervise.ts";
import { digest } from "../workspace/digest.ts";
import { replaceFile } from "../workspace/files.ts";
import type { Context } from "./context.ts";

/** What a check looks at. `folder` is only called if it really has to run. */
export interface Target {
  folder(): Promise<string>;
  tree: string;
  /** What the change is measured against. The check gets it as `ROUNDS_BASE`. */
  base: string;
}

export interface Checked {
  verdict: Verdict;
  output: string;
}

/** Thrown through whatever was waiting for a command when the run is stopped. */
export class Stopped extends Failure {}

/** A baseline's failure is remembered for the run, so that a broken project is not checked again before every task. */
const failedBaselines = new WeakMap<Context, Map<string, Checked>>();

/** Runs a configured check, unless it has passed on this very tree. One that fails gets a second run. */
export async function runCheck(
  context: Context,
  name: string,
  { folder, tree, base }: Target,
  { signal, baseline = false }: { signal: AbortSignal; baseline?: boolean },
): Promise<Checked> {
  const line = context.setup.config.checks[name];
  if (line === undefined) return { verdict: "failed", output: `The check ${name} is no longer in bot/config.yaml.` };
  const key = digest(`${tree}\n${line}`);
  const pass = context.workspace.local("passes", key);
  if (existsSync(pass)) return { verdict: "cached", output: "" };
  const failures = failedBaselines.get(context) ?? new Map<string, Checked>();
  const known = baseline && failures.get(key);
  if (known) return known;

  const cwd = await folder();
  const run = (): Promise<ShellResult> =>
    runBotCommand(context, `check ${name}`, line, cwd, signal, { ROUNDS_BASE: base });
  const first = await run();
  const last = first.kind === "failed" ? await run() : first;
  if (last.kind === "passed") {
    replaceFile(pass, "");
    return first === last ? { verdict: "passed", output: "" } : { verdict: "flaky", output: first.output };
  }
  const checked: Checked = {
    verdict: "failed",
    output: `$ ${line}\n${last.output}${last.kind === "timed-out" ? "\n(timed out)" : ""}`,
  };
  failedBaselines.set(context, failures.set(key, checked));
  return checked;
}

export async function runBotCommand(
  context: Context,
  label: string,
  line: string,
  cwd: string,
  signal: AbortSignal,
  env?: Record<string, string>,
): Promise<ShellResult> {
  context.emit({ kind: "bot-busy", label, busy: true });
  const result = await runShell(line, { cwd, env, signal, timeoutMs: context.setup.config.limits.turn_timeout });
  context.emit({ kind: "bot-busy", label, busy: false });
  if (result.kind === "interrupted") throw new Stopped(`${label} was stopped.`, EXIT.interrupted);
  return result;
}
