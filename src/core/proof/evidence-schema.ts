import * as z from "zod/mini";
import { boolean, number, optional, text, texts } from "../protocol/schema-parts.ts";

/** The first few of a list that may be long. */
export const namesSchema = z.object({ first: texts, total: number });
export type Names = z.infer<typeof namesSchema>;

const testCountsSchema = z.object({ passed: number, failed: number, skipped: number });
export type TestCounts = z.infer<typeof testCountsSchema>;

/** One run of a check's command. */
const runRecordSchema = z.object({
  /** The git tree that it ran on or, without git, a hash of the files. */
  tree: text,
  startedAt: number,
  durationMs: number,
  /** Unset if the runner gave no result for each test. */
  counts: optional(testCountsSchema),
  /** The end of its output. */
  output: text,
});
export type RunRecord = z.infer<typeof runRecordSchema>;

const extraRunSchema = z.extend(runRecordSchema, {
  /** `not-run`: the throwaway copy could not run the check at all. */
  outcome: z.enum(["passed", "failed", "not-run"]),
  /** The files that were put back, or carried over. */
  files: namesSchema,
  failures: namesSchema,
});
export type ExtraRun = z.infer<typeof extraRunSchema>;

/** `names` are tests where the runner gives them, and files where not. */
const testChangeSchema = z.object({
  kind: z.enum(["tests-lost", "tests-skipped", "runner-weakened", "expectations-changed"]),
  names: namesSchema,
});
export type TestChange = z.infer<typeof testChangeSchema>;

export const checkRecordSchema = z.extend(runRecordSchema, {
  name: text,
  command: text,
  /** `flaky`: it passed on a second run. `still-failing`: it failed before the task too, and has no new failure. */
  outcome: z.enum(["passed", "flaky", "still-failing", "failed"]),
  /** The bot chose the command, as the config has no `checks`. */
  detected: optional(boolean),
  /** This is an earlier run on the same commit. */
  cached: optional(boolean),
  /** The counts before the task. */
  baseline: optional(testCountsSchema),
  /** The new failures if it `failed`, and the old ones if it is `still-failing`. */
  failures: optional(namesSchema),
  /** How the task changed what this check demands. */
  changes: z.array(testChangeSchema),
  /** The check's files as they were, against the new code. */
  oldTests: optional(extraRunSchema),
  /** The new and changed tests against the old code. If it passed, no test fails without the change. */
  newTests: optional(extraRunSchema),
});
export type CheckRecord = z.infer<typeof checkRecordSchema>;

const verdictRecordSchema = z.object({
  /** `review:<agent>` or `approval`. */
  gate: text,
  by: text,
  approved: boolean,
  findings: text,
  concerns: optional(text),
  /** The report that it judged. */
  report: text,
  at: number,
});
export type VerdictRecord = z.infer<typeof verdictRecordSchema>;

const waiverSchema = z.object({ gate: text, by: text, at: number, reason: optional(text) });
export type Waiver = z.infer<typeof waiverSchema>;

/** What the bot keeps of how a task was proved. It records what happened, so a later config does not change it. */
export const evidenceSchema = z.object({
  /** Whether the task changed files. For a goal: whether it or any of its tasks did. */
  changed: boolean,
  /** The last run of each check on the latest report. */
  checks: z.array(checkRecordSchema),
  /** The changed files that define the checks. */
  testFiles: texts,
  /** The report's `tests_changed`. A goal also has those of its tasks. */
  testsChanged: optional(text),
  /** The report's `already_failing`. */
  alreadyFailing: optional(text),
  /** Every review and approval, oldest first, those of earlier reports included. */
  verdicts: z.array(verdictRecordSchema),
  waivers: z.array(waiverSchema),
  /** The file of the latest report. Only verdicts that name it count toward `proof`. */
  report: optional(text),
});
export type Evidence = z.infer<typeof evidenceSchema>;
