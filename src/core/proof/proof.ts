import type { Proof } from "../protocol/task.ts";
import { type CheckRecord, type Evidence, type Flag, namesOf, type TestChange } from "./evidence.ts";

export type CheckChange = TestChange & { check: string };

export const testChangesOf = ({ checks }: Pick<Evidence, "checks">): CheckChange[] =>
  checks.flatMap(({ name, changes }) => changes.map((change) => ({ ...change, check: name })));

/** The test changes that the report gives no reason for. Any of them sends the task back. */
export const unexplainedChanges = (evidence: Evidence): CheckChange[] =>
  evidence.testsChanged ? [] : testChangesOf(evidence);

/** The changed expectations that a reviewer, or the user, accepted. They are listed, and are no flag. */
export function acceptedChanges(evidence: Evidence): CheckChange[] {
  const approved = evidence.verdicts.some(({ approved, report }) => approved && report === evidence.report);
  return approved ? testChangesOf(evidence).filter(({ kind }) => kind === "expectations-changed") : [];
}

export function flagsOf(evidence: Evidence): Flag[] {
  const accepted = acceptedChanges(evidence).length > 0;
  return [
    ...testChangesOf(evidence).filter(({ kind }) => !accepted || kind !== "expectations-changed"),
    ...evidence.checks
      .filter(({ outcome }) => outcome === "still-failing")
      .map(({ name, failures = namesOf([]) }): Flag => ({ kind: "still-failing", check: name, names: failures })),
    ...evidence.waivers.map(({ gate }): Flag => ({ kind: "waived", gate })),
  ];
}

/** The `proof` of a task that has passed its gates. */
export function proofOf(evidence: Evidence): Proof | undefined {
  if (!evidence.changed) return undefined;
  if (flagsOf(evidence).length > 0) return "flagged";
  return evidence.checks.some(provesSomething) ? "verified" : "unverified";
}

function provesSomething({ outcome, detected, counts }: CheckRecord): boolean {
  return outcome !== "failed" && (!detected || (counts?.passed ?? 0) > 0);
}

/** Each reviewer's latest concerns. They stay when a later verdict has none. */
export function concernsIn({ verdicts }: Evidence): { by: string; concerns: string }[] {
  const latest = new Map(verdicts.flatMap(({ by, concerns }) => (concerns ? [[by, concerns]] : [])));
  return [...latest].map(([by, concerns]) => ({ by, concerns }));
}
