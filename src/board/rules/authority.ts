import { type MessageOf, USER } from "../../protocol/message.ts";
import type { Task } from "../../protocol/task.ts";
import type { Patch } from "../event.ts";
import { type State, workOf } from "../state.ts";
import { leadsOf, reportsOf } from "../team.ts";

/** Why the sender may not make this change. */
export function authorityFault(
  state: State,
  task: Task,
  set: Patch<Task>,
  { from, status, waive }: MessageOf<"task-update">,
): string | undefined {
  if (from === USER) return undefined;
  const { team } = state;
  const { id, assignee, created_by } = task;
  const leads = [...leadsOf(team, assignee), ...leadsOf(team, created_by)];
  const oversees = from === created_by || leads.includes(from) || (!assignee && reportsOf(team, from).length > 0);
  if (!oversees && from !== assignee) {
    const owners = [...new Set([assignee, created_by])].filter((name) => name && name !== USER);
    return `${id} can be changed only by ${owners.length > 0 ? `${owners.join(", ")}, their leads and ` : ""}the user`;
  }

  const changed = (...keys: (keyof Task)[]): string | undefined => keys.find((key) => key in set && task[key]);
  const dropsGate = "gates" in set && task.gates?.some((gate) => !set.gates?.includes(gate));
  if (dropsGate || waive?.length) return "only the user removes or waives a gate";
  if (task.workflow) {
    const fixed = changed("parent", "result_schema", "inputs", "outputs");
    if (status === "cancelled" || fixed || "depends_on" in set || "acceptance" in set) {
      return `${id} is a stage of a workflow: only the user cancels it or changes what it needs`;
    }
  }
  const bar = changed("acceptance", "result_schema");
  if (bar && !oversees) return `only ${created_by}, a lead or the user changes the ${bar} of ${id}`;

  if (task.status !== "blocked" || !status || status === "blocked" || status === "cancelled") return undefined;
  if ((workOf(state, id).blocks ?? 0) > 1) return `${id} has been blocked twice, so only the user unblocks it`;
  return from === assignee ? `${id} is unblocked by a lead, its creator or the user, not by its assignee` : undefined;
}
