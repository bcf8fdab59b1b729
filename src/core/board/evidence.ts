import { type Evidence, NO_EVIDENCE } from "../proof/evidence.ts";
import { changedParts, isGoal } from "./parts.ts";
import { type State, workOf } from "./state.ts";

/** What is on record of how a task was proved. */
export const evidenceOf = (state: State, id: string): Evidence => workOf(state, id).evidence ?? NO_EVIDENCE;

/** Whether a reported task changed files or, if it is a goal, any of its tasks did. */
export const changedAnything = (state: State, id: string): boolean =>
  !!workOf(state, id).report?.changed || (isGoal(state, id) && changedParts(state, id).length > 0);

/** The reasons for changed tests that count for a task: its own and, for a goal, those of its tasks. */
export function reasonsForTests(state: State, id: string): string | undefined {
  const parts = isGoal(state, id) ? changedParts(state, id) : [];
  const given = parts.flatMap((part) => {
    const { testsChanged } = workOf(state, part.id);
    return testsChanged ? `${part.id}: ${testsChanged}` : [];
  });
  return [workOf(state, id).testsChanged, ...given].filter(Boolean).join("\n") || undefined;
}
