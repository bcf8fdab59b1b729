import type { Task } from "../protocol/task.ts";
import { unreadMail } from "./mail.ts";
import { openTasks, type State, workOf } from "./state.ts";

/**
 * Other agents' tasks that this agent is asked about: those escalated to it, then those whose assignee has written to
 * it.
 */
export function consultedOn(state: State, agent: string): Task[] {
  const askers = unreadMail(state, agent).flatMap(({ from, wakes }) => (wakes.includes(agent) ? from : []));
  const others = openTasks(state).filter(({ assignee }) => assignee !== agent);
  return [
    ...others.filter(({ id, status }) => status === "blocked" && workOf(state, id).raisedTo === agent),
    ...others.filter(({ assignee, status }) => status === "in-progress" && askers.includes(assignee)),
  ];
}
