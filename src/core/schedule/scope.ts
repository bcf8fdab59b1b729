import { openTasks, type State, workOf } from "../board/state.ts";
import type { Waits } from "../board/waits.ts";
import { idNumber, type Task } from "../protocol/task.ts";

/** The open tasks that a run works on: those asked for, what they need, and whatever is made while it goes on. */
export function tasksInScope(state: State, waits: Waits, scope: string[]): Task[] {
  const open = openTasks(state);
  if (scope.length === 0) return open;

  const firstNew = ownRun(state, scope)?.firstTask ?? Number.POSITIVE_INFINITY;
  const asked = ({ id }: Task): boolean =>
    scope.includes(id) || scope.includes(workOf(state, id).root ?? "") || idNumber(id) >= firstNew;
  const ids = new Set(open.filter(asked).map((task) => task.id));
  for (const id of ids) {
    for (const needed of state.tasks.get(id)?.depends_on ?? []) ids.add(needed);
    for (const subtask of waits.subtasks(id)) ids.add(subtask.id);
  }
  return open.filter((task) => ids.has(task.id));
}

/** A run on one goal ignores mail from before that goal. */
export const mailSince = (state: State, scope: string[]): number =>
  scope.length === 0 ? 0 : (ownRun(state, scope)?.startedAt ?? Number.POSITIVE_INFINITY);

const ownRun = ({ run }: State, scope: string[]): State["run"] =>
  run?.scope.some((id) => scope.includes(id)) ? run : null;
