import type { RunRecord, TestCounts } from "./evidence.ts";

export type TestStatus = keyof TestCounts;

export interface TestResult {
  /** Its file from the project's folder or, where the runner names none, its package. May be empty. */
  file: string;
  /** Its suites and its title, joined by `SEPARATOR`. Empty for a file as a whole, such as one that did not load. */
  name: string;
  status: TestStatus;
}

export const SEPARATOR = " > ";

export interface Check {
  name: string;
  command: string;
  /** The bot chose the command, as the config has no `checks`. */
  detected?: boolean;
}

/** Which test files to run, for the runners that can be told from outside. */
export interface Selection {
  only: string[];
  /** The check's other test files. pytest can only be told what to leave out. */
  others: string[];
}

/** One run of a check, with everything needed to compare a later run with it. */
export interface CheckOutput {
  /** `flaky`: it passed on a second run. */
  kind: "passed" | "flaky" | "failed" | "timed-out";
  startedAt: number;
  durationMs: number;
  /** The end of its output. */
  output: string;
  /** Empty if the runner gave no result for each test. */
  tests: TestResult[];
  /** The lines of the whole output that read as failures. */
  failureLines: string[];
}

export const hasPassed = ({ kind }: CheckOutput): boolean => kind === "passed" || kind === "flaky";

export const labelOf = ({ file, name }: TestResult): string => [file, name].filter(Boolean).join(": ");

export const titleOf = ({ name }: TestResult): string => name.split(SEPARATOR).at(-1) ?? "";

export const failedIn = (tests: TestResult[]): TestResult[] => tests.filter(({ status }) => status === "failed");

export function countsOf(tests: TestResult[]): TestCounts | undefined {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { status } of tests) counts[status]++;
  return tests.length > 0 ? counts : undefined;
}

const OUTPUT_KEPT = 1500;

/** What the evidence keeps of a run. */
export function runRecord(run: CheckOutput & { tree: string }): RunRecord {
  const { tree, startedAt, durationMs, tests } = run;
  const output = run.output.length <= OUTPUT_KEPT ? run.output : `…${run.output.slice(-OUTPUT_KEPT)}`;
  return { tree, startedAt, durationMs, counts: countsOf(tests), output };
}
