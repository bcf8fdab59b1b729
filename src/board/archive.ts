import { isFinished } from "../protocol/task.ts";
import type { Event } from "./event.ts";
import { liveTurns, type State, workOf } from "./state.ts";

const ARCHIVE_ABOVE = 50;
const FINISHED_KEPT = 30;

/** Moves the oldest finished tasks off the board, in batches, but none that open work still refers to. */
export function archiveOld(state: State): Event[] {
  const all = [...state.tasks.values()];
  const needed = new Set<string | undefined>(liveTurns(state).map((turn) => turn.task));
  for (const task of all) {
    if (isFinished(task.status)) continue;
    for (const id of [task.id, task.parent, workOf(state, task.id).root, ...(task.depends_on ?? [])]) needed.add(id);
  }
  const underOpenTask = (parent = ""): boolean => !isFinished(state.tasks.get(parent)?.status ?? "done");
  const spare = all.filter(({ id, status, parent }) => isFinished(status) && !needed.has(id) && !underOpenTask(parent));
  if (spare.length <= ARCHIVE_ABOVE) return [];

  const tasks = spare.sort((a, b) => (a.done ?? "").localeCompare(b.done ?? "")).slice(0, -FINISHED_KEPT);
  return [{ kind: "tasks-archived", tasks, work: tasks.map(({ id }) => workOf(state, id)) }];
}
