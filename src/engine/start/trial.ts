import { type Check, failedIn, hasPassed, labelOf } from "../../core/proof/test-result.ts";
import { checkGate } from "../../core/protocol/gate.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import type { Head } from "../../system/git/places.ts";
import type { Refusal } from "../../system/sandbox/refusal.ts";
import { redact } from "../../system/secrets/redact.ts";
import type { Context } from "../../turns/context.ts";
import { projectTree } from "../../turns/folders/in-place.ts";
import { commitSubject, snapshotSubject, whenFree } from "../../turns/folders/subject.ts";
import { SetupFailed } from "../../turns/folders/worktree.ts";
import { baselineOf } from "../proof/baseline.ts";
import { type CheckResult, runCheck } from "../proof/run-check.ts";
import type { Cause, Obstacle } from "./obstacle.ts";
import { extrasOf, neighboursMissed, remedyOf } from "./worktree-lacks.ts";

/** The untouched code: the commit that a goal begins at, or the project's folder. */
export type Untouched = Head | "project";

/**
 * "Command not found", as `sh`, `bash`, `zsh` and `env` word it. Paths are excluded, as the goal may be to write that
 * script.
 */
const NOT_FOUND =
  /^(?:\S*sh: (?:(?:line )?\d+: )?(?:eval: )?([\w.+-]+): (?:command )?not found|\S*env: .?([\w.+-]+).?: No such file or directory)$/m;

/** Runs `setup` and the checks on the untouched code, as the gates will. Their results are kept as the baseline. */
export async function tryChecks(
  context: Context,
  checks: Check[],
  where: Untouched,
  signal: AbortSignal,
): Promise<Obstacle | undefined> {
  try {
    if (checks.length === 0 && where !== "project") {
      const subject = await commitSubject({ context, slot: 1, signal }, where);
      await whenFree(context, subject, subject.open);
    }
    for (const check of checks) {
      const result = await baselineOf(context, check, where, signal);
      if (hasPassed(result)) continue;
      const cause = await causeOf(context, check, result, where, signal);
      if (cause) return { name: checkGate(check.name).name, command: check.command, output: result.output, cause };
      context.note(describeRed(check, result));
    }
    return undefined;
  } catch (error) {
    if (!(error instanceof SetupFailed)) throw error;
    const detected = context.settings.config.setup === undefined;
    const cause = refusalIn(error) ?? missingProgram(error.output) ?? { kind: "setup-fails", detected };
    return { name: "setup", command: error.line, output: error.output, cause };
  }
}

/** Said while the user is still there, as the cause may be theirs to fix, such as the wrong version of Node. */
function describeRed({ name, command }: Check, { tests, failureLines }: CheckResult): string {
  const [first] = [...failedIn(tests).map(labelOf), ...failureLines];
  const example = first ? ` (${oneLine(redact(first), 160)})` : "";
  return `${checkGate(name).name} (${command}) already fails on the untouched code${example}. The run goes on, but its work cannot be verified while this check fails.`;
}

/** Diagnoses a failed check. Undefined if the project's tests simply fail already. */
async function causeOf(
  context: Context,
  check: Check,
  result: CheckResult,
  where: Untouched,
  signal: AbortSignal,
): Promise<Cause | undefined> {
  const { repo, workspace } = context;
  const { config } = context.settings;
  if (result.refused.length > 0) return refusalIn(result);
  if (where !== "project" && repo && result.kind === "failed") {
    const extras = await extrasOf(repo, where.commit, config);
    const ignored = neighboursMissed(repo, check.command, result.output);
    if (ignored.length > 0) return { kind: "worktree-lacks", remedy: { kind: "unknown", ignored } };
    // In a copy, as a check may write files and the user's folder must stay as it is.
    const inCopy = async (): Promise<CheckResult> => {
      const copy = snapshotSubject({ context, slot: 1, signal }, await projectTree(context));
      return whenFree(context, copy, () => runCheck(context, check, copy, { signal }));
    };
    if (extras.ignored.length + extras.uncommitted.length > 0 && doesBetter(await inCopy(), result))
      return { kind: "worktree-lacks", remedy: await remedyOf(workspace.project, config, extras, result.output) };
  }
  return result.tests.length === 0 ? missingProgram(result.output) : undefined;
}

/** Compares failures too, since a project that already fails may fail more in a worktree that lacks something. */
function doesBetter(inFolder: CheckResult, inWorktree: CheckResult): boolean {
  if (hasPassed(inFolder)) return true;
  const labels = ({ tests }: CheckResult, wanted: string): string[] =>
    tests.filter(({ status }) => status === wanted).map(labelOf);
  const passing = new Set(labels(inFolder, "passed"));
  const nonePass = labels(inWorktree, "passed").length === 0;
  return passing.size > 0 && (nonePass || labels(inWorktree, "failed").some((label) => passing.has(label)));
}

const refusalIn = ({ refused }: { refused: Refusal[] }): Cause | undefined =>
  refused.length > 0 ? { kind: "sandbox", refused } : undefined;

function missingProgram(output: string): Cause | undefined {
  const [, bySh, byEnv] = NOT_FOUND.exec(output) ?? [];
  const program = bySh ?? byEnv;
  return program ? { kind: "missing-program", program } : undefined;
}
