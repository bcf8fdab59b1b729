import { rolesOf } from "../../protocol/settings/workflow.ts";
import { flowOf, type State } from "../state.ts";
import { isActive } from "../team.ts";

/** The agents that a task's workflow still needs, for the stages that have not begun. */
export function castOf(state: State, id: string): string[] {
  const stages = flowOf(state, id)?.stages.filter(({ task, role, for_each }) => {
    const { status, assignee } = state.tasks.get(task) ?? {};
    return status === "pending" && (for_each || assignee === role);
  });
  return rolesOf({ stages: stages ?? [] }).filter((name) => isActive(state.team, name));
}
