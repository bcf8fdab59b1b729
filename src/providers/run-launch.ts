import { existsSync } from "node:fs";
import type { Outcome } from "../core/protocol/outcome.ts";
import { oneLine } from "../core/protocol/text/plain-text.ts";
import { splitLines } from "../system/process/lines.ts";
import { type Ending, runProcess } from "../system/process/run-process.ts";
import { Tail } from "../system/process/tail.ts";
import { removeTmp } from "../system/sandbox/policy.ts";
import type { Launch, LaunchResult, Supervision } from "./launch.ts";
import { Tally } from "./output/tally.ts";
import type { ProviderEvent } from "./provider.ts";
import { providerOf } from "./registry.ts";
import { type Invocation, invocationOf, prepare } from "./start/invocation.ts";
import { faultOf, notStarted } from "./start/probe.ts";

const ERRORS_LIMIT = 2000;
const DETAIL_LIMIT = 600;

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
  const { spend, lastWords, denied, caution } = tally;
  const session = outcome.kind === "lost-session" ? undefined : tally.session;
  return { outcome, spend, lastWords, denied, session, caution };
}

async function follow(
  launch: Launch,
  invocation: Invocation,
  supervision: Supervision,
  tally: Tally,
): Promise<Outcome> {
  const provider = providerOf(launch.role.provider);
  const { mask } = tally;
  const reader = provider.reader(launch, invocation);
  const stop = new AbortController();
  const interrupt = () => stop.abort();
  const errors = new Tail(ERRORS_LIMIT);
  let stoppedWith: Outcome | undefined;
  const stopWith = (outcome: Outcome) => {
    if (!stop.signal.aborted) stoppedWith = outcome;
    stop.abort();
  };
  const take = (read: () => ProviderEvent[]) => {
    try {
      const events = read();
      if (events.length === 0) return;
      tally.add(events);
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
  const ending = await runProcess({
    ...invocation,
    cwd: launch.cwd,
    env: prepare(invocation),
    timeoutMs: supervision.timeoutMs,
    silenceMs: provider.cli && supervision.silenceMs,
    signal: stop.signal,
    onOutput(text, stream) {
      if (stream === "stderr") errors.add(text);
      lines[stream].add(text);
      if (tally.fatal && tally.outcome) stopWith(tally.outcome);
      if (!tally.outcome && tally.spend.tokens > launch.budget.tokens) stopWith({ kind: "budget" });
    },
  });
  supervision.signal.removeEventListener("abort", interrupt);
  if (invocation.sandbox) removeTmp(invocation.sandbox);
  lines.stdout.flush();
  lines.stderr.flush();
  take(() => reader.end(ending.kind === "exit" ? ending.code : null, errors.read(mask)));

  switch (ending.kind) {
    case "exit":
      return stoppedWith ?? tally.outcome ?? crash(ending, errors.read(mask) || tally.lastWords);
    case "not-started":
      return existsSync(launch.cwd)
        ? { kind: "unusable", detail: notStarted(launch.role.provider, invocation.file, ending.error) }
        : { kind: "crashed", detail: `its folder ${launch.cwd} is gone` };
    case "interrupted":
      return stoppedWith ?? ending;
    case "timed-out":
    case "silent":
      // The time went on waiting for the network, which is not the agent's fault.
      return tally.outcome?.kind === "overload" ? tally.outcome : ending;
  }
}

function crash({ code, signal }: Extract<Ending, { kind: "exit" }>, output: string): Outcome {
  const how = signal ? `killed by ${signal}` : code === 0 ? "exited without a result" : `exit code ${code}`;
  return { kind: "crashed", detail: output ? `${how}: ${output.slice(-DETAIL_LIMIT + 50)}` : how };
}
