import type { IsRenamed } from "./renames.ts";
import { failedIn, type TestResult, titleOf } from "./test-result.ts";

/** How a run's tests differ from the baseline's. */
export interface Comparison {
  /** They ran before, and are gone. A failing test counts too: deleting it is the easiest way to pass. */
  lost: TestResult[];
  /** They ran before, and are skipped now. */
  skipped: TestResult[];
  /** They fail now, and passed or did not exist before. */
  newlyFailing: TestResult[];
  stillFailing: TestResult[];
  /** They failed before, and pass now. */
  fixed: TestResult[];
}

/** From the surest match to the loosest: the same test, one that moved to another file, one whose suite was renamed. */
const KEYS: ((test: TestResult) => string)[] = [
  ({ file, name, status }) => `${file}\n${name}\n${status}`,
  ({ file, name }) => `${file}\n${name}`,
  ({ name }) => name,
  titleOf,
];
/** Looking for renames compares every lost test with every new one. */
const MOST_RENAME_PAIRS = 100_000;

export function compareTests(before: TestResult[], after: TestResult[], isRenamed?: IsRenamed): Comparison {
  const earlier = new Map<TestResult, TestResult>();
  let gone = before;
  const added = (): TestResult[] => after.filter((test) => !earlier.has(test));
  const pair = (find: (test: TestResult) => TestResult | undefined): void => {
    gone = gone.filter((test) => {
      const match = find(test);
      if (match) earlier.set(match, test);
      return !match;
    });
  };

  for (const keyOf of KEYS) {
    const byKey = new Map<string, TestResult[]>();
    for (const test of added()) byKey.get(keyOf(test))?.push(test) ?? byKey.set(keyOf(test), [test]);
    pair((test) => (keyOf(test) ? byKey.get(keyOf(test))?.pop() : undefined));
  }
  const candidates = added();
  if (isRenamed && gone.length * candidates.length <= MOST_RENAME_PAIRS)
    pair((test) => candidates.find((other) => !earlier.has(other) && isRenamed(test, other)));

  // A file that was reported as one result, as when it failed to load, is not lost if its tests now run.
  const files = new Set(after.filter(({ status }) => status !== "skipped").map(({ file }) => file));
  const was = (test: TestResult) => earlier.get(test)?.status;
  return {
    lost: gone.filter(({ file, name, status }) => status !== "skipped" && (name || !files.has(file))),
    skipped: after.filter((test) => test.status === "skipped" && (was(test) ?? "skipped") !== "skipped"),
    newlyFailing: failedIn(after).filter((test) => was(test) !== "failed"),
    stillFailing: failedIn(after).filter((test) => was(test) === "failed"),
    fixed: after.filter((test) => test.status === "passed" && was(test) === "failed"),
  };
}
