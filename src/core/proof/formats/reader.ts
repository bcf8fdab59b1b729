import type { TestResult } from "../test-result.ts";

/** Picks test results out of a check's output, a line at a time, and passes over every other line. */
export interface LineReader {
  read(line: string): void;
  results(): TestResult[];
}
