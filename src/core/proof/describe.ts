import { formatTime } from "../protocol/message/file-name.ts";
import { formatDuration } from "../protocol/text/amounts.ts";
import type { CheckRecord, ExtraRun, Flag, Names, TestCounts } from "./evidence.ts";

export function listNames({ first, total }: Names, limit = 5): string {
  const shown = first.slice(0, limit);
  return [...shown, ...(total > shown.length ? [`and ${total - shown.length} more`] : [])].join(", ");
}

/** One line for a flag, or for an accepted change. */
export function describeFlag(flag: Flag, limit?: number): string {
  if (flag.kind === "waived") return `${flag.gate} was waived`;
  const names = flag.names.total > 0 ? `: ${listNames(flag.names, limit)}` : "";
  switch (flag.kind) {
    case "tests-lost":
      return `check:${flag.check} no longer runs tests that it ran before${names}`;
    case "tests-skipped":
      return `check:${flag.check} now skips tests that it ran before${names}`;
    case "runner-weakened":
      return `check:${flag.check} is now run in a way that demands less${names}`;
    case "expectations-changed":
      return `check:${flag.check} expects something else than before${names}`;
    case "still-failing":
      return `check:${flag.check} still fails as it did before, with no new failure${names}`;
  }
}

const describeCounts = ({ passed, failed, skipped }: TestCounts): string =>
  [`${passed} passed`, failed > 0 && `${failed} failed`, skipped > 0 && `${skipped} skipped`]
    .filter(Boolean)
    .join(", ");

const OUTCOMES: Record<CheckRecord["outcome"], string> = {
  passed: "passed",
  flaky: "passed on a second run",
  "still-failing": "still fails as before",
  failed: "failed",
};

/** One line for a check, such as `check:test (npm test) passed: 12 passed, 1 skipped; before: 10 passed`. */
export function describeCheck({ name, command, outcome, detected, counts, baseline }: CheckRecord): string {
  const now = counts ? `: ${describeCounts(counts)}` : "";
  const before = counts && baseline ? `; before: ${describeCounts(baseline)}` : "";
  return `check:${name} (${command}${detected ? ", detected" : ""}) ${OUTCOMES[outcome]}${now}${before}`;
}

export const describeRun = ({ tree, startedAt, durationMs, cached }: CheckRecord): string =>
  `Ran on tree ${tree.slice(0, 10)} at ${formatTime(startedAt)}, for ${formatDuration(durationMs)}${cached ? " (an earlier run on the same files)" : ""}.`;

/** A sentence for each extra run that was made. */
export function describeExtraRuns({ outcome, oldTests, newTests }: CheckRecord): string[] {
  // On a red suite, `passed` means only "no further failure". The runner may have crashed before any test ran.
  const isRed = outcome === "still-failing" || outcome === "failed";
  return [
    ...(oldTests ? [describeOldTests(oldTests, isRed)] : []),
    ...(newTests ? [describeNewTests(newTests, isRed)] : []),
  ];
}

function describeOldTests({ outcome, failures, files }: ExtraRun, isRed: boolean): string {
  if (outcome === "not-run") return "The old tests could not be run against the new code.";
  if (outcome === "passed")
    return isRed ? "The old tests add no failure against the new code." : "The old tests pass against the new code.";
  return failures.total > 0
    ? `Old tests that fail against the new code: ${listNames(failures)}.`
    : `The check fails against the new code with these files as they were: ${listNames(files)}.`;
}

function describeNewTests({ outcome, failures }: ExtraRun, isRed: boolean): string {
  if (outcome === "not-run") return "The new tests could not be run against the old code.";
  if (outcome === "passed")
    return isRed ? "The new tests add no failure without this change." : "No test fails without this change.";
  return failures.total > 0
    ? `Tests that fail without this change: ${listNames(failures)}.`
    : "The new tests fail without this change.";
}
