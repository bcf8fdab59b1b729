import type { Evidence, Names, TestChange } from "./evidence-schema.ts";

export type {
  CheckRecord,
  Evidence,
  ExtraRun,
  Names,
  RunRecord,
  TestChange,
  TestCounts,
  VerdictRecord,
  Waiver,
} from "./evidence-schema.ts";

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
