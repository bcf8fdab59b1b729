import type { CheckFile } from "./check-files.ts";
import { type Comparison, compareTests } from "./compare.ts";
import { type CheckRecord, type ExtraRun, namesOf, type TestChange } from "./evidence.ts";
import { newFailureLines } from "./failure-lines.ts";
import type { IsRenamed } from "./renames.ts";
import { type CheckOutput, failedIn, hasPassed, labelOf } from "./test-result.ts";

export interface Judgement {
  outcome: CheckRecord["outcome"];
  /** The new failures if it `failed`, and the old ones if it is `still-failing`. */
  failures: string[];
}

/** Judges a run by its exit code or, if the baseline failed too, by its new failures. */
export function judgeRun(run: CheckOutput, baseline?: CheckOutput, isRenamed?: IsRenamed): Judgement {
  if (run.kind === "passed" || run.kind === "flaky") return { outcome: run.kind, failures: [] };
  const failing = failedIn(run.tests).map(labelOf);
  if (baseline?.kind !== run.kind) return { outcome: "failed", failures: failing };
  if (failing.length > 0) {
    const fresh = compareTests(baseline.tests, run.tests, isRenamed).newlyFailing.map(labelOf);
    return fresh.length > 0 ? { outcome: "failed", failures: fresh } : { outcome: "still-failing", failures: failing };
  }
  const fresh = newFailureLines(baseline.failureLines, run.failureLines);
  const stopsEarlier = baseline.tests.length > 0 && run.tests.length === 0;
  if (fresh.length > 0 || stopsEarlier) return { outcome: "failed", failures: fresh };
  return { outcome: "still-failing", failures: run.failureLines };
}

/**
 * Judges an extra run by the failures that it has and the task's own run lacks. A partial run is judged by its test
 * results, if it has any, since its exit code may only reflect a coverage threshold.
 */
export function judgeExtraRun(
  extra: CheckOutput,
  own: CheckOutput,
  narrowed: boolean,
): Pick<ExtraRun, "outcome"> & { failures: string[] } {
  if (extra.kind === "timed-out") return { outcome: "failed", failures: [] };
  const failures = compareTests(own.tests, extra.tests).newlyFailing.map(labelOf);
  if (failures.length > 0) return { outcome: "failed", failures };
  const passed = (narrowed && extra.tests.length > 0) || judgeRun(extra, own).outcome !== "failed";
  return { outcome: passed ? "passed" : "failed", failures: [] };
}

/** What the bot saw of one check that did not fail. */
export interface Observations {
  run: CheckOutput;
  baseline?: CheckOutput;
  /** With the baseline, by the runner's results or else by the tests that the changed files declare. */
  comparison: Comparison;
  files: CheckFile[];
  /** Whether its scripts lost a step, or now ignore a failure. */
  demandsLess: boolean;
  oldTests?: Pick<ExtraRun, "outcome" | "counts"> & { failures: string[] };
  /** The report admits changing tests, and the old tests were not run to confirm how. */
  admitted?: boolean;
}

/** How the task changed what the check demands. */
export function changesIn(seen: Observations): TestChange[] {
  const { run, baseline, comparison, files, demandsLess, oldTests, admitted } = seen;
  const pathsOf = (role: CheckFile["role"]) => files.flatMap((file) => (file.role === role ? file.path : []));
  const [testFiles, runnerFiles] = [pathsOf("test"), pathsOf("runner")];
  const [lost, skipped] = [comparison.lost.map(labelOf), comparison.skipped.map(labelOf)];
  const wasRed = baseline && !hasPassed(baseline);
  const ignored = hasPassed(run) ? [...comparison.newlyFailing, ...(wasRed ? comparison.stillFailing : [])] : [];
  const weakened = new Set([...(demandsLess || ignored.length > 0 ? runnerFiles : []), ...ignored.map(labelOf)]);
  if (demandsLess && weakened.size === 0) for (const path of testFiles) weakened.add(path);

  const edited = files.flatMap(({ how, role, path }) => (how === "modified" && role === "test" ? path : []));
  let expected = admitted && lost.length + skipped.length + weakened.size === 0 ? edited : [];
  if (oldTests?.outcome === "failed") {
    const { failures, counts } = oldTests;
    const named = new Set([...lost, ...comparison.lost.map(({ file }) => file), ...skipped, ...weakened]);
    const others = failures.filter((name) => !named.has(name));
    const runnerToBlame = testFiles.length === 0 || (runnerFiles.length > 0 && counts && failures.length === 0);
    if (runnerToBlame) for (const name of [...runnerFiles, ...others]) weakened.add(name);
    else expected = failures.length > 0 ? others : [...testFiles, ...runnerFiles].filter((path) => !named.has(path));
  }
  const found: [TestChange["kind"], string[]][] = [
    ["tests-lost", lost],
    ["tests-skipped", skipped],
    ["runner-weakened", [...weakened]],
    ["expectations-changed", expected],
  ];
  return found.flatMap(([kind, names]) => (names.length > 0 ? { kind, names: namesOf(names) } : []));
}
