import { hasDefaultGates } from "../protocol/settings/workflow.ts";
import type { Task } from "../protocol/task.ts";
import { including } from "./patch.ts";
import { flowOf, type State, workOf } from "./state.ts";

export const isGoal = (state: State, id: string): boolean => workOf(state, id).root === id;

/** The tasks whose changes count as this one's: its subtasks at any depth and, for a goal, all that serve it. */
export function partsOf(state: State, id: string): Task[] {
  const isBelow = ({ parent }: Task): boolean => {
    const above = parent && state.tasks.get(parent);
    return parent === id || (!!above && isBelow(above));
  };
  return [...state.tasks.values()].filter(
    (task) => task.id !== id && (workOf(state, task.id).root === id || isBelow(task)),
  );
}

/** The parts whose changes are included in the work. A part whose branch never landed is not. */
export const changedParts = (state: State, id: string): Task[] =>
  partsOf(state, id).filter((part) => {
    const { changed, branch, landed, evidence } = workOf(state, part.id);
    return branch ? !!landed : (changed ?? evidence?.changed);
  });

/** False for a workflow's stage that leaves out the config's gates, as one that only writes a document does. */
export function takesDefaultGates(state: State, { id, stage }: Task): boolean {
  const settings = stage ? flowOf(state, id)?.stages.find((each) => each.id === stage) : undefined;
  return !settings || hasDefaultGates(settings);
}

/** Everyone who wrote any part of a task, and so cannot review it. A workflow's notes about the work are no part of it. */
export const authorsOf = (state: State, id: string): string[] =>
  including(
    workOf(state, id).authors,
    ...changedParts(state, id).flatMap(
      (part) => (takesDefaultGates(state, part) && workOf(state, part.id).authors) || [],
    ),
  );

/** The goal branch that a task's work is on. One that had no turn of its own, as a workflow's goal, is where its parts landed. */
export function goalBranchOf(state: State, id: string): string | undefined {
  const { branch, spans } = workOf(state, id);
  if (branch || spans) return branch?.goal;
  return changedParts(state, id)
    .map((part) => workOf(state, part.id).branch?.goal)
    .find(Boolean);
}
