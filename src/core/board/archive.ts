import { isFinished, type Task } from "../protocol/task.ts";
import type { Event } from "./event.ts";
import { isOpen, liveTurns, type State, workOf } from "./state.ts";

const ARCHIVE_ABOVE = 50;
const FINISHED_KEPT = 30;

/** Moves the oldest finished tasks off the board, in batches, but none that open work still refers to. */
export function archiveOld(state: State): Event[] {
  const all = [...state.tasks.values()];
  if (all.filter(({ status }) => isFinished(status)).length <= ARCHIVE_ABOVE) return [];
  const needed = new Set<string | undefined>(liveTurns(state).map((turn) => turn.task));
  for (const task of all) {
    if (isFinished(task.status)) continue;
    for (const id of [task.id, task.parent, workOf(state, task.id).root, ...(task.depends_on ?? [])]) needed.add(id);
  }

  // A workflow's later stages read the results of its earlier ones, and a goal is judged by all its changes.
  const inUse = ({ id, parent, workflow }: Task): boolean =>
    needed.has(id) ||
    isOpen(state, parent) ||
    ((!!workflow || !!workOf(state, id).changed) && isOpen(state, workOf(state, id).root));
  const spare = all.filter((task) => isFinished(task.status) && !inUse(task));
  if (spare.length <= ARCHIVE_ABOVE) return [];

  // Archive goals last. Otherwise a large one would be archived as it finishes, just before the user revises it.
  const isGoal = ({ id }: Task): number => Number(workOf(state, id).root === id);
  const tasks = spare.sort((a, b) => isGoal(a) - isGoal(b) || finishedOn(a) - finishedOn(b)).slice(0, -FINISHED_KEPT);
  return [{ kind: "tasks-archived", tasks, work: tasks.map(({ id }) => workOf(state, id)) }];
}

const finishedOn = ({ done }: Task): number => Date.parse(done ?? "") || 0;
