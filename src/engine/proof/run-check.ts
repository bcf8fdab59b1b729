import { join } from "node:path";
import { expandCommand } from "../../core/proof/command.ts";
import type { Check, CheckOutput, Selection } from "../../core/proof/test-result.ts";
import { checkGate } from "../../core/protocol/gate.ts";
import { ifPossible, readText } from "../../system/files/files.ts";
import { lineForFolder } from "../../system/git/folder-environment.ts";
import { worktreeTop } from "../../system/git/places.ts";
import { dropBytecode } from "../../system/python/bytecode.ts";
import type { Refusal } from "../../system/sandbox/refusal.ts";
import type { CommandContext } from "../../turns/bot-command.ts";
import { runBotCommand } from "../../turns/bot-command.ts";
import { PROJECT_FOLDER, type Subject } from "../../turns/folders/subject.ts";
import { startRecording } from "./recording.ts";

export interface CheckResult extends CheckOutput {
  tree: string;
  /** What the sandbox denied it. */
  refused: Refusal[];
}

export interface RunOptions {
  signal: AbortSignal;
  selection?: Selection;
  timeoutMs?: number;
}

/** Runs a check once, here or on a worker. Call it within `whenFree`. */
export async function runCheck(
  context: CommandContext,
  check: Check,
  subject: Subject,
  options: RunOptions,
): Promise<CheckResult> {
  const { tree, code } = subject;
  const { signal, selection, timeoutMs } = options;
  if (context.remote && code)
    return { ...(await context.remote.check(check, { ...code, selection, timeoutMs }, signal)), tree, refused: [] };

  const { cwd, base = "" } = await subject.open();
  const top = subject.folder === PROJECT_FOLDER ? undefined : worktreeTop(cwd);
  if (top && context.repo) await dropBytecode(context.repo, tree, top);
  const expansion = await expandCommand(check.command, async (path) => ifPossible(() => readText(join(cwd, path))));
  const recording = startRecording(cwd, expansion, selection);
  try {
    const startedAt = Date.now();
    const line = `${recording.prelude}; ${lineForFolder(cwd, check.command)}`;
    const how = { as: checkGate(check.name).name, write: [recording.folder], onOutput: recording.onOutput, timeoutMs };
    const { kind, output, refused } = await runBotCommand(
      context,
      `check ${check.name}`,
      line,
      cwd,
      signal,
      { ROUNDS_BASE: base },
      how,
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

/** The result of a check that failed and was retried. If the retry passed, it is flaky. */
export const afterRetry = (first: CheckResult, second: CheckResult): CheckResult =>
  second.kind === "passed" ? { ...second, kind: "flaky", output: first.output } : second;
