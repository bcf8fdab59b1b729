import type { CheckFile } from "../../core/proof/check-files.ts";
import { type ExtraRun, namesOf } from "../../core/proof/evidence.ts";
import { judgeExtraRun } from "../../core/proof/judge.ts";
import { type Check, runRecord, type Selection, type TestResult } from "../../core/proof/test-result.ts";
import { treeWith } from "../../system/git/trees.ts";
import { needRepo } from "../../turns/folders/isolation.ts";
import { type Opening, type Subject, whenFree } from "../../turns/folders/subject.ts";
import { SetupFailed } from "../../turns/folders/worktree.ts";
import type { Inspection } from "./inspect.ts";
import { type CheckResult, runCheck } from "./run-check.ts";

/** A check that has run on a task's work, with what is needed to rerun it on a mix of old and new files. */
export interface Rerun extends Opening {
  check: Check;
  inspection: Inspection;
  trees: Record<"before" | "after", string>;
  copyOf(tree: string): Promise<Subject>;
  run: CheckResult;
  baseline?: CheckResult;
}

const SELECTABLE = /\.([cm]?[jt]sx?|py)$/;

/** A test for a hang hangs on the old code, so extra runs get their own timeout. */
const SHORTEST_LIMIT_MS = 2 * 60_000;
const LIMIT_IN_RUNS = 5;

type RerunResult = Omit<ExtraRun, "failures"> & { failures: string[] };

/**
 * These are taken along with the new tests, which may need a new library. That also avoids reinstalling the old ones.
 */
const DEPENDENCY_FILES =
  /(^|\/)(package\.json|pyproject\.toml|requirements[\w-]*\.txt|Gemfile|go\.(mod|sum)|[^/]*(\.lockb?|[-.]lock\.\w+))$/;

/**
 * Runs the check on the new code, with the files that define it as they were. A failure that would send the task back
 * is confirmed first: it may be flaky, or the copy may lack something that the project's own folder has.
 */
export async function oldTestsOnNewCode(rerun: Rerun, confirm: boolean): Promise<RerunResult> {
  const { context, inspection, trees, baseline } = rerun;
  const { files } = inspection;
  const restored = files.map(({ path, spliced }) => ({ path, text: spliced?.oldTests }));
  const tree = await treeWith(needRepo(context), trees.after, trees.before, restored);
  const existing = files.filter(({ how, shared }) => how !== "added" || shared);
  const selection = selectionOf(existing, baseline?.tests ?? []);
  const first = await runOnTree(rerun, tree, files, selection);
  if (first.outcome !== "failed" || !confirm) return first;
  const second = await runOnTree(rerun, tree, files, selection);
  if (second.outcome !== "failed" || (await rerun.copyOf(tree)).code) return second;
  const control = await runOnTree(rerun, trees.after, files, selection);
  const failures = second.failures.filter((name) => !control.failures.includes(name));
  return control.outcome === "passed" || failures.length > 0
    ? { ...second, failures }
    : { ...control, outcome: "not-run" };
}

/** Runs the new and changed tests on the old code. Nothing if there are none, or if nothing else changed. */
export async function newTestsOnOldCode(rerun: Rerun): Promise<RerunResult | undefined> {
  const { context, inspection, trees, run } = rerun;
  const { files, changes } = inspection;
  const tests = files.filter(({ role, how }) => role === "test" && how !== "deleted");
  if (tests.length === 0) return undefined;
  const carried = [
    ...files.map(({ path, spliced }) => ({ path, text: spliced?.newTests })),
    ...changes.filter(({ path }) => DEPENDENCY_FILES.test(path)),
  ];
  const tree = await treeWith(needRepo(context), trees.before, trees.after, carried);
  if (tree === trees.after) return undefined;
  const own = tests.filter((file) => selectionOf([file], run.tests));
  return runOnTree(rerun, tree, tests, selectionOf(own, run.tests));
}

async function runOnTree(rerun: Rerun, tree: string, files: CheckFile[], selection?: Selection): Promise<RerunResult> {
  const { context, check, signal, run } = rerun;
  const subject = await rerun.copyOf(tree);
  const paths = namesOf(files.map(({ path }) => path));
  try {
    const timeoutMs = Math.max(SHORTEST_LIMIT_MS, LIMIT_IN_RUNS * run.durationMs);
    const extra = await whenFree(context, subject, () =>
      runCheck(context, check, subject, { signal, selection, timeoutMs }),
    );
    // None of the selected files ran, perhaps because an earlier step failed on finding no tests. Rerun in full.
    if (selection && extra.kind === "failed" && !extra.tests.some(({ file }) => selection.only.includes(file)))
      return await runOnTree(rerun, tree, files);
    return { ...runRecord(extra), ...judgeExtraRun(extra, run, !!selection), files: paths };
  } catch (error) {
    if (!(error instanceof SetupFailed)) throw error;
    return {
      tree,
      startedAt: Date.now(),
      durationMs: 0,
      output: error.output,
      outcome: "not-run",
      failures: [],
      files: paths,
    };
  }
}

/**
 * Selects just these files, if each is a test file of the check or its snapshot. A changed helper may affect any test.
 */
function selectionOf(files: CheckFile[], known: TestResult[]): Selection | undefined {
  const all = new Set(known.map(({ file }) => file));
  const only = new Set(files.map(({ path }) => path.replace(/__snapshots__\/(.*)\.snap$/, "$1")));
  if (only.size === 0 || [...only].some((file) => !all.has(file) || !SELECTABLE.test(file))) return undefined;
  return { only: [...only], others: [...all].filter((file) => !only.has(file)) };
}
