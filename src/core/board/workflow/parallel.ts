import type { Commit } from "../event.ts";
import { flowOf, openTasks, type State } from "../state.ts";

/** How many turns at a time the workflows of a run ask for. */
export function parallelWanted(state: State, task?: string): number {
  const ids = task ? [task] : openTasks(state).map(({ id }) => id);
  return ids.reduce((most, id) => Math.max(most, flowOf(state, id)?.parallel ?? 1), 1);
}

/** The same for the workflows that this commit starts. */
export const parallelStarted = ({ events }: Commit): number =>
  events.reduce((most, event) => Math.max(most, (event.kind === "workflow-started" && event.flow.parallel) || 1), 1);
