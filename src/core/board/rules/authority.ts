import { BOT, type MessageOf, USER } from "../../protocol/message/message.ts";
import { isFinished, type Status, type Task } from "../../protocol/task.ts";
import type { Patch } from "../patch.ts";
import { type State, workOf } from "../state.ts";
import { leadsOf, reportsOf } from "../team.ts";

/** Why the sender may not make this change. */
export function authorityFault(
  state: State,
  task: Task,
  set: Patch<Task>,
  { from, status, waive }: MessageOf<"task-update">,
): string | undefined {
  if (task.assignee === BOT && set.assignee !== undefined) return `${task.id} is run by the bot, and takes no assignee`;
  if (task.stage && set.parent !== undefined) return `${task.id} is a stage of a workflow, and keeps its parent`;
  if (from === USER) return undefined;
  const { team } = state;
  const { id, assignee, created_by } = task;
  const leads = [...leadsOf(team, assignee), ...leadsOf(team, created_by)];
  const { raisedTo, blocks = 0 } = workOf(state, id);
  const isRaised = task.status === "blocked" && raisedTo === from;
  const oversees =
    from === created_by || leads.includes(from) || isRaised || (!assignee && reportsOf(team, from).length > 0);
  if (!oversees && from !== assignee) {
    const owners = [...new Set([assignee, created_by])].filter((name) => name && name !== USER && name !== BOT);
    return `${id} can be changed only by ${owners.length > 0 ? `${owners.join(", ")}, their leads and ` : ""}the user`;
  }

  const changed = (...keys: (keyof Task)[]): string | undefined => keys.find((key) => key in set && task[key]);
  const dropsGate = "gates" in set && task.gates?.some((gate) => !set.gates?.includes(gate));
  if (dropsGate || waive?.length) return "only the user removes or waives a gate";
  const fault = task.workflow && stageFault(task, set, status);
  if (fault) return fault;
  if (state.tasks.get(set.parent ?? "")?.assignee === BOT)
    return `${set.parent} is run by the bot, and takes no further subtasks`;
  const bar = changed("acceptance", "result_schema");
  if (bar && !oversees) return `only ${created_by}, a lead or the user changes the ${bar} of ${id}`;

  if (task.status !== "blocked" || !status || status === "blocked" || status === "cancelled") return undefined;
  if (blocks > 1) return `${id} has been blocked twice, so only the user unblocks it`;
  return from === assignee ? `${id} is unblocked by a lead, its creator or the user, not by its assignee` : undefined;
}

/** Why an agent may not change this stage: only the user sets its assignee, its text and whether it is finished. */
function stageFault(task: Task, set: Patch<Task>, status?: Status): string | undefined {
  const is = `${task.id} is a stage of a workflow`;
  const field = Object.keys(set).find((key) => key !== "priority" && key !== "due");
  if (field) return `${is}: only the user changes its ${field}. You can add a note, or set it to blocked`;
  if (status === "cancelled") return `${is}: only the user cancels it`;
  return status && status !== task.status && isFinished(task.status) ? `${is}: only the user reopens it` : undefined;
}
