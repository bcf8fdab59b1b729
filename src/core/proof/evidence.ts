/** What the bot keeps of how a task was proved. It records what happened, so a later config does not change it. */
export interface Evidence {
  /** Whether the task changed files. For a goal: whether it or any of its tasks did. */
  changed: boolean;
  /** The last run of each check on the latest report. */
  checks: CheckRecord[];
  /** The changed files that define the checks. */
  testFiles: string[];
  /** The report's `tests_changed`. A goal also has those of its tasks. */
  testsChanged?: string;
  /** The report's `already_failing`. */
  alreadyFailing?: string;
  /** Every review and approval, oldest first, those of earlier reports included. */
  verdicts: VerdictRecord[];
  waivers: Waiver[];
  /** The file of the latest report. Only verdicts that name it count toward `proof`. */
  report?: string;
}

export interface TestCounts {
  passed: number;
  failed: number;
  skipped: number;
}

/** One run of a check's command. */
export interface RunRecord {
  /** The git tree that it ran on or, without git, a hash of the files. */
  tree: string;
  startedAt: number;
  durationMs: number;
  /** Unset if the runner gave no result for each test. */
  counts?: TestCounts;
  /** The end of its output. */
  output: string;
}

export interface CheckRecord extends RunRecord {
  name: string;
  command: string;
  /** `flaky`: it passed on a second run. `still-failing`: it failed before the task too, and has no new failure. */
  outcome: "passed" | "flaky" | "still-failing" | "failed";
  /** The bot chose the command, as the config has no `checks`. */
  detected?: boolean;
  /** This is an earlier run on the same commit. */
  cached?: boolean;
  /** The counts before the task. */
  baseline?: TestCounts;
  /** The new failures if it `failed`, and the old ones if it is `still-failing`. */
  failures?: Names;
  /** How the task changed what this check demands. */
  changes: TestChange[];
  /** The check's files as they were, against the new code. */
  oldTests?: ExtraRun;
  /** The new and changed tests against the old code. If it passed, no test fails without the change. */
  newTests?: ExtraRun;
}

export interface ExtraRun extends RunRecord {
  /** `not-run`: the throwaway copy could not run the check at all. */
  outcome: "passed" | "failed" | "not-run";
  /** The files that were put back, or carried over. */
  files: Names;
  failures: Names;
}

/** The first few of a list that may be long. */
export interface Names {
  first: string[];
  total: number;
}

/** `names` are tests where the runner gives them, and files where not. */
export interface TestChange {
  kind: "tests-lost" | "tests-skipped" | "runner-weakened" | "expectations-changed";
  names: Names;
}

export interface VerdictRecord {
  /** `review:<agent>` or `approval`. */
  gate: string;
  by: string;
  approved: boolean;
  findings: string;
  concerns?: string;
  /** The report that it judged. */
  report: string;
  at: number;
}

export interface Waiver {
  gate: string;
  by: string;
  at: number;
  reason?: string;
}

/** Why a task is `flagged`. */
export type Flag =
  | (TestChange & { check: string })
  | { kind: "still-failing"; check: string; names: Names }
  | { kind: "waived"; gate: string };

const NAMES_KEPT = 20;
const NAME_LENGTH = 200;

export const namesOf = (all: string[]): Names => ({
  first: all.slice(0, NAMES_KEPT).map((name) => name.slice(0, NAME_LENGTH)),
  total: all.length,
});

export const NO_EVIDENCE: Evidence = { changed: false, checks: [], testFiles: [], verdicts: [], waivers: [] };
