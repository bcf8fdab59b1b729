import { join } from "node:path";
import { expandCommand } from "../../core/proof/command.ts";
import type { Check, CheckOutput, Selection } from "../../core/proof/test-result.ts";
import { checkGate } from "../../core/protocol/gate.ts";
import { ifPossible, readText } from "../../system/files/files.ts";
import type { Refusal } from "../../system/sandbox/refusal.ts";
import { runBotCommand } from "../../turns/bot-command.ts";
import type { Context } from "../../turns/context.ts";
import type { Subject } from "../../turns/folders/subject.ts";
import { startRecording } from "./recording.ts";

export interface CheckResult extends CheckOutput {
  tree: string;
  /** What the sandbox would not let it do. */
  refused: Refusal[];
}

export interface RunOptions {
  signal: AbortSignal;
  selection?: Selection;
}

/** Runs a check once, here or on a worker. Call it within `whenFree`. */
export async function runCheck(
  context: Context,
  check: Check,
  subject: Subject,
  options: RunOptions,
): Promise<CheckResult> {
  const { tree, code } = subject;
  const { signal, selection } = options;
  if (context.remote && code)
    return { ...(await context.remote.check(check, { ...code, selection }, signal)), tree, refused: [] };

  const { cwd, base = "" } = await subject.open();
  const expansion = await expandCommand(check.command, async (path) => ifPossible(() => readText(join(cwd, path))));
  const recording = startRecording(cwd, expansion, selection);
  try {
    const startedAt = Date.now();
    const line = `${recording.prelude}; ${check.command}`;
    const { kind, output, refused } = await runBotCommand(
      context,
      `check ${check.name}`,
      line,
      cwd,
      signal,
      { ROUNDS_BASE: base },
      {
        as: checkGate(check.name).name,
        write: [recording.folder],
        onOutput: recording.onOutput,
      },
    );
    const durationMs = Date.now() - startedAt;
    return {
      ...recording.read(output),
      kind: kind === "interrupted" ? "failed" : kind,
      startedAt,
      durationMs,
      tree,
      refused,
    };
  } finally {
    recording.discard();
  }
}

/** What two runs amount to, of which the first failed. */
export const afterRetry = (first: CheckResult, second: CheckResult): CheckResult =>
  second.kind === "passed" ? { ...second, kind: "flaky", output: first.output } : second;
