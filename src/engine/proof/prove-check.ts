import { type Comparison, compareTests } from "../../core/proof/compare.ts";
import { type CheckRecord, namesOf } from "../../core/proof/evidence.ts";
import { changesIn, judgeRun } from "../../core/proof/judge.ts";
import { type Check, countsOf, runRecord } from "../../core/proof/test-result.ts";
import { describeRefusal } from "../../system/sandbox/refusal.ts";
import { type Opening, whenFree } from "../../turns/folders/subject.ts";
import type { Target } from "../../turns/folders/target.ts";
import { SetupFailed } from "../../turns/folders/worktree.ts";
import { baselineOn } from "./baseline.ts";
import { newTestsOnOldCode, oldTestsOnNewCode } from "./extra-runs.ts";
import { type Inspection, inspect, NOTHING_SEEN } from "./inspect.ts";
import { isCurrent, rememberedPass, rememberedResult, rememberResult } from "./result-cache.ts";
import { afterRetry, type CheckResult, runCheck } from "./run-check.ts";

export interface Proving extends Opening {
  target: Target;
  /** The config's `tests`. */
  globs: string[];
  /** Whether this is a whole change, for which the two extra runs are made. */
  whole: boolean;
  /** Whether the report has `tests_changed`, and whether it has `already_failing`. */
  explained: { tests: boolean; failing: boolean };
}

export interface Proved {
  record: CheckRecord;
  /** The changed files that define the check. */
  files: string[];
}

/** Runs one check on a task's work, and compares it with the check as it was before. */
export async function proveCheck(proving: Proving, check: Check): Promise<Proved> {
  const { context, target, globs } = proving;
  const trees = target.before && { before: target.before.tree, after: target.work.tree };
  const inspection = context.repo && trees ? await inspect(context.repo, check, trees, globs) : NOTHING_SEEN;
  const files = inspection.files.map(({ path }) => path);
  const { run, baseline, cached } = await runOnWork(proving, check, inspection);
  const { outcome, failures } = judgeRun(run, baseline, inspection.isRenamed);
  const record: CheckRecord = {
    ...check,
    ...runRecord(run),
    ...(outcome === "failed" && { output: [run.output, ...notesOn(run)].join("\n") }),
    outcome,
    cached: cached || undefined,
    baseline: baseline && countsOf(baseline.tests),
    failures: failures.length > 0 ? namesOf(failures) : undefined,
    changes: [],
  };
  if (outcome === "failed") return { record, files };

  const comparison = compare(inspection, run, baseline);
  const seen = { run, baseline, comparison, ...inspection };
  const isClear = changesIn(seen).length > 0;
  // Cache this run as the next task's baseline. Do not overwrite this task's own, which has the same tree if only
  // ignored files changed.
  if (!cached && !(isClear && trees?.before === trees?.after))
    rememberResult(context, check, await target.afterChecks(), run);

  const { copyOf } = target;
  const rerun = proving.whole && trees && copyOf && { ...proving, check, inspection, trees, copyOf, run, baseline };
  // If a new test file made an old test pass, it may be interfering with it, so the old tests are run then too.
  const touchesOldTests = inspection.files.some(
    ({ how, shared }) => how !== "added" || shared || comparison.fixed.length > 0,
  );
  const oldTests =
    rerun && touchesOldTests ? await oldTestsOnNewCode(rerun, !proving.explained.tests && !isClear) : undefined;
  const changes = changesIn({ ...seen, oldTests, admitted: !proving.whole && proving.explained.tests });
  const goesOn = changes.length === 0 || proving.explained.tests;
  const newTests = rerun && goesOn ? await newTestsOnOldCode(rerun) : undefined;
  const kept = (extra: typeof oldTests) => extra && { ...extra, failures: namesOf(extra.failures) };
  return { record: { ...record, changes, oldTests: kept(oldTests), newTests: kept(newTests) }, files };
}

/** Why a run failed, where its own output does not say. */
const notesOn = ({ kind, refused }: CheckResult): string[] => [
  ...(kind === "timed-out" ? ["(timed out)"] : []),
  ...refused.map((refusal) => `(The sandbox refused ${describeRefusal(refusal)}.)`),
];

/** Runs the check, and retries it once if it has a failure that the baseline lacks. */
async function runOnWork(
  proving: Proving,
  check: Check,
  { files, isRenamed }: Inspection,
): Promise<{ run: CheckResult; baseline?: CheckResult; cached: boolean }> {
  const { context, target, signal } = proving;
  const { work, before } = target;
  // An unchanged commit is its own baseline.
  if (work.code && before?.tree === work.tree) {
    const kept = rememberedResult(context, check, before);
    const run = await baselineOn(context, check, before, signal, isCurrent);
    return { run, baseline: run, cached: kept?.startedAt === run.startedAt };
  }
  const once = () => whenFree(context, work, () => runCheck(context, check, work, { signal }));
  const pass = rememberedPass(context, check, work);
  const first = pass ?? (await once());
  const worthComparing = first.kind !== "passed" || first.tests.length > 0 || files.length > 0;
  const baseline = await baselineFor(proving, check, first, worthComparing);
  const retries = first.kind === "failed" && judgeRun(first, baseline, isRenamed).outcome === "failed";
  return { run: retries ? afterRetry(first, await once()) : first, baseline, cached: !!pass };
}

async function baselineFor(
  proving: Proving,
  check: Check,
  run: CheckResult,
  worthRunning: boolean,
): Promise<CheckResult | undefined> {
  const { context, target, signal } = proving;
  const { before, work, copyOf } = target;
  const known = before && rememberedResult(context, check, before);
  if (known || !before || !copyOf || !worthRunning) return known;
  // A copy would be no baseline: the tracked files are the same, and it would borrow the ignored files that the task
  // changed.
  if (before.tree === work.tree) return proving.explained.failing ? run : undefined;
  return baselineOn(context, check, before, signal).catch((error) => {
    // A new project has nothing to install before its first task.
    if (error instanceof SetupFailed) return undefined;
    throw error;
  });
}

function compare(
  { declared, isRenamed, selective, files }: Inspection,
  run: CheckResult,
  baseline?: CheckResult,
): Comparison {
  if (!baseline?.tests.length) return compareTests(declared.before, declared.after, isRenamed);
  const comparison = compareTests(baseline.tests, run.tests, isRenamed);
  if (!selective) return comparison;
  const inScope = new Set([...run.tests.map(({ file }) => file), ...files.map(({ path }) => path)]);
  return { ...comparison, lost: comparison.lost.filter(({ file }) => inScope.has(file)) };
}
