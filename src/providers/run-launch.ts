import { existsSync } from "node:fs";
import type { Outcome } from "../protocol/outcome.ts";
import { invocationOf, prepare } from "./invocation.ts";
import type { Launch, LaunchResult, Supervision } from "./launch.ts";
import { oneLine } from "./one-line.ts";
import { notStarted, refusal } from "./probe.ts";
import { splitLines } from "./process/lines.ts";
import { type Ending, runProcess } from "./process/run-process.ts";
import type { ProviderEvent } from "./provider.ts";
import { providerOf } from "./registry.ts";
import { redactor } from "./secrets.ts";
import { Tail } from "./tail.ts";
import { Tally } from "./tally.ts";
import { appendTranscript, type TranscriptEntry } from "./transcript.ts";

const ERRORS_LIMIT = 2000;
const DETAIL_LIMIT = 600;

/** Runs one process of a turn. Whatever the provider does wrong is an outcome, never an exception. */
export async function runLaunch(launch: Launch, supervision: Supervision): Promise<LaunchResult> {
  const refused = refusal(launch);
  const mask = redactor();
  const tally = new Tally(launch, mask);
  const record = (entries: TranscriptEntry[]) => appendTranscript(supervision.transcript, entries, mask);
  record([
    { kind: "prompt", text: launch.prompt },
    { kind: "spend", spend: tally.spend },
  ]);
  const found: Outcome = refused
    ? { kind: "unusable", detail: refused }
    : await follow(launch, supervision, { tally, record, mask });
  const outcome = "detail" in found ? { ...found, detail: oneLine(mask(found.detail), DETAIL_LIMIT) } : found;
  record([...tally.sessionEntries(), { kind: "outcome", outcome }]);
  const { spend, lastWords, denied, caution } = tally;
  const session = outcome.kind === "lost-session" ? undefined : tally.session;
  return { outcome, spend, lastWords, denied, session, caution };
}

interface Records {
  tally: Tally;
  record(entries: TranscriptEntry[]): void;
  mask(text: string): string;
}

async function follow(launch: Launch, supervision: Supervision, { tally, record, mask }: Records): Promise<Outcome> {
  const provider = providerOf(launch.role.provider);
  const invocation = invocationOf(launch, "headless");
  const reader = provider.reader(launch, invocation);
  const stop = new AbortController();
  const interrupt = () => stop.abort();
  const errors = new Tail(ERRORS_LIMIT);
  const pending: ProviderEvent[] = [];
  const lines = {
    stdout: splitLines((line) => pending.push(...reader.line(line))),
    stderr: splitLines((line) => pending.push(...(reader.errorLine?.(line) ?? []))),
  };
  const settle = () => {
    if (pending.length === 0) return;
    record(pending.splice(0).flatMap((event) => tally.add(event)));
    supervision.onProgress({ activity: tally.activity, spend: tally.spend, session: tally.session });
  };

  let stoppedWith: Outcome | undefined;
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
      settle();
      const overspent = !tally.outcome && tally.spend.tokens > launch.budget.tokens;
      if (stop.signal.aborted || !(tally.fatal || overspent)) return;
      stoppedWith = tally.outcome ?? { kind: "budget" };
      stop.abort();
    },
  });
  supervision.signal.removeEventListener("abort", interrupt);
  lines.stdout.flush();
  lines.stderr.flush();
  pending.push(...reader.end(ending.kind === "exit" ? ending.code : null, errors.read(mask)));
  settle();

  switch (ending.kind) {
    case "exit":
      return tally.outcome ?? crash(ending, errors.read(mask) || tally.lastWords);
    case "not-started":
      return existsSync(launch.cwd)
        ? { kind: "unusable", detail: notStarted(launch.role.provider, invocation.file, ending.error) }
        : { kind: "crashed", detail: `its folder ${launch.cwd} is gone` };
    case "interrupted":
      return stoppedWith ?? ending;
    case "timed-out":
    case "silent":
      return ending;
  }
}

function crash({ code, signal }: Extract<Ending, { kind: "exit" }>, output: string): Outcome {
  const how = signal ? `killed by ${signal}` : code === 0 ? "exited without a result" : `exit code ${code}`;
  return { kind: "crashed", detail: output ? `${how}: ${output.slice(-DETAIL_LIMIT + 50)}` : how };
}
