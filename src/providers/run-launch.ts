import { existsSync } from "node:fs";
import type { Writable } from "node:stream";
import type { Outcome } from "../core/protocol/outcome.ts";
import { isModel } from "../core/protocol/settings/abilities.ts";
import { programOf } from "../core/protocol/settings/model-choice.ts";
import { oneLine } from "../core/protocol/text/plain-text.ts";
import { splitLines } from "../system/process/lines.ts";
import { type Ending, runProcess } from "../system/process/run-process.ts";
import { Tail } from "../system/process/tail.ts";
import { closeFolders } from "../system/sandbox/policy.ts";
import { withoutGitHubTokens } from "../system/secrets/environment.ts";
import type { Launch, LaunchResult, Supervision } from "./launch.ts";
import { isUnreachable } from "./output/http-outcome.ts";
import { Tally } from "./output/tally.ts";
import type { ProviderEvent } from "./provider.ts";
import { providerOf } from "./registry.ts";
import { type Invocation, invocationOf, prepare } from "./start/invocation.ts";
import { faultOf, notStarted } from "./start/probe.ts";

const ERRORS_LIMIT = 2000;
const DETAIL_LIMIT = 600;
const GRACE_MS = 10_000;
const HUNG: Outcome = { kind: "crashed", detail: "it reported a failure and did not exit" };

type Exit = Extract<Ending, { kind: "exit" }>;

/** Runs one process of a turn. Whatever the provider does wrong is an outcome, never an exception. */
export async function runLaunch(launch: Launch, supervision: Supervision): Promise<LaunchResult> {
  const tally = new Tally(launch, supervision.transcript);
  let outcome: Outcome;
  try {
    outcome = await follow(launch, invocationOf(launch, "headless"), supervision, tally);
  } catch (error) {
    outcome = { kind: "unusable", detail: faultOf(error) };
  }
  if ("detail" in outcome) outcome = { ...outcome, detail: oneLine(tally.mask(outcome.detail), DETAIL_LIMIT) };
  tally.close(outcome);
  const { spend, lastWords, denied, model, subscription } = tally;
  const session = outcome.kind === "lost-session" ? undefined : tally.session;
  return { outcome, spend, lastWords, denied, session, model, subscription };
}

async function follow(
  launch: Launch,
  invocation: Invocation,
  supervision: Supervision,
  tally: Tally,
): Promise<Outcome> {
  const provider = providerOf(launch.role.provider);
  const { mask } = tally;
  let stdin: Writable | undefined;
  const reader = provider.reader(launch, invocation, (text) => stdin?.write(text));
  const stop = new AbortController();
  const interrupt = () => stop.abort();
  const errors = new Tail(ERRORS_LIMIT);
  let stoppedWith: Outcome | undefined;
  const stopWith = (outcome: Outcome) => {
    if (!stop.signal.aborted) stoppedWith = outcome;
    stop.abort();
  };
  let grace: NodeJS.Timeout | undefined;
  let hung = false;
  const cutShort = () => {
    hung = !stop.signal.aborted;
    stop.abort();
  };
  const cancelGrace = () => {
    clearTimeout(grace);
    grace = undefined;
  };
  const take = (read: () => ProviderEvent[]) => {
    try {
      const events = read();
      if (events.length === 0) return;
      tally.add(events);
      for (const event of events) supervision.onEvent?.(event);
    } catch (error) {
      // Another version of the CLI may print another shape. That must not end the whole run.
      return stopWith({ kind: "crashed", detail: `its output could not be taken in (${error})` });
    }
    supervision.onProgress({ activity: tally.activity, spend: tally.spend, session: tally.session });
  };
  const lines = {
    stdout: splitLines((line) => take(() => reader.line(line))),
    stderr: splitLines((line) => take(() => reader.errorLine?.(line) ?? [])),
  };

  if (supervision.signal.aborted) interrupt();
  supervision.signal.addEventListener("abort", interrupt);
  const env = prepare(invocation);
  const needsToken = provider.needsGitHubToken?.(env);
  const ending = await runProcess({
    ...invocation,
    cwd: launch.cwd,
    env: needsToken ? env : withoutGitHubTokens(env, invocation.env),
    timeoutMs: supervision.timeoutMs,
    silenceMs: isModel(launch.role) ? supervision.silenceMs : undefined,
    signal: stop.signal,
    keepInput: invocation.keepsInput ? (stream) => (stdin = stream) : undefined,
    onOutput(text, stream) {
      if (stream === "stderr") errors.add(text);
      lines[stream].add(text);
      if (tally.fatal && tally.outcome) stopWith(tally.outcome);
      if (!tally.outcome && isOverBudget(launch, tally)) stopWith({ kind: "budget" });
      if (tally.done) stdin?.end();
      if (tally.closing) grace ??= setTimeout(cutShort, supervision.graceMs ?? GRACE_MS);
      else cancelGrace();
    },
  });
  cancelGrace();
  supervision.signal.removeEventListener("abort", interrupt);
  if (invocation.sandbox) closeFolders(invocation.sandbox);
  lines.stdout.flush();
  lines.stderr.flush();
  take(() => reader.end(ending.kind === "exit" ? ending.code : null, errors.read(mask), ending.kind === "silent"));

  switch (ending.kind) {
    case "exit":
      return stoppedWith ?? tally.outcome ?? failedExit(launch, tally, ending, errors.read(mask));
    case "not-started":
      return existsSync(launch.cwd)
        ? { kind: "unusable", detail: notStarted(launch.role.provider, invocation.file, ending.error) }
        : { kind: "crashed", detail: `its folder ${launch.cwd} is gone` };
    case "interrupted":
      return stoppedWith ?? (hung ? (tally.outcome ?? HUNG) : ending);
    case "timed-out":
    case "silent":
      // Keep an earlier outcome: the time was spent waiting for the network, or for a server that the agent left
      // running.
      return tally.outcome?.kind === "overload" || tally.outcome?.kind === "exited" ? tally.outcome : ending;
  }
}

/** A turn that began without a dollar limit is stopped when paid credits begin, so that it can be given one. */
const isOverBudget = ({ budget }: Launch, { spend, subscription }: Tally): boolean =>
  spend.tokens > budget.tokens || (budget.usd === undefined && subscription?.credits === "in-use");

/** A CLI that fails before its first event is unusable for every task, unless the session to resume is the cause. */
function failedExit(launch: Launch, tally: Tally, { code, signal }: Exit, errors: string): Outcome {
  const how = signal ? `killed by ${signal}` : code === 0 ? "exited without a result" : `exit code ${code}`;
  const output = (errors || tally.lastWords).slice(-DETAIL_LIMIT + 100);
  const detail = output ? `${how}: ${output}` : how;
  if (!code || tally.started || launch.resume || !isModel(launch.role)) return { kind: "crashed", detail };
  const program = programOf(launch.role);
  return { kind: isUnreachable(errors) ? "overload" : "unusable", detail: `${program} did not start (${detail})` };
}
