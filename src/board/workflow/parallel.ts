import { isFinished } from "../../protocol/task.ts";
import { flowOf, type State } from "../state.ts";

/** How many turns at a time a run's workflows ask for. Side by side means worktrees, so other open work makes it one. */
export function parallelWanted(state: State, task?: string): number {
  if (task) return flowOf(state, task)?.parallel ?? 1;
  const flows = [...state.tasks.values()]
    .filter(({ status }) => !isFinished(status))
    .map(({ id }) => flowOf(state, id));
  return flows.every(Boolean) ? flows.reduce((most, flow) => Math.max(most, flow?.parallel ?? 1), 1) : 1;
}
