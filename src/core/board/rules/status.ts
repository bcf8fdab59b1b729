import { type MessageOf, USER } from "../../protocol/message/message.ts";
import { isFinished, type Status, type Task } from "../../protocol/task.ts";
import { alert, type Event } from "../event.ts";
import { block, day, reopen } from "../gates.ts";
import type { State } from "../state.ts";
import { dependentsIn, waitsIn } from "../waits.ts";
import { startFault } from "./claim.ts";
import { accept, type Decision, type Origin, refuse } from "./decision.ts";
import { report } from "./done.ts";

/** The `status` of a `task-update`. `task` already has the update's other fields. */
export function changeStatus(
  state: State,
  task: Task,
  status: Status,
  message: MessageOf<"task-update">,
  reason: string,
  origin: Origin,
): Decision {
  const { from } = message;
  const { id } = task;
  const changesHands = status === "in-progress" && task.assignee !== state.tasks.get(id)?.assignee;
  if (status === task.status && !changesHands) return accept();
  if (isFinished(task.status) && status !== "pending" && status !== "in-progress") {
    return refuse(`${id} is already ${task.status}. Set it to pending to reopen it`);
  }
  switch (status) {
    case "done":
    case "in-review":
      return report(state, task, message, origin);
    case "blocked":
      return accept(...block(state, task, { kind: "stated", text: reason || message.subject }, from));
    case "cancelled":
      return cancel(state, task, from, reason || message.subject, origin.at);
    case "pending":
      return accept(...putBack(task, from));
    case "in-progress": {
      const assignee = task.assignee || from;
      const fault = startFault(state, { ...task, assignee });
      if (fault) return refuse(fault);
      const set = { assignee, status, start: task.start ?? day(origin.at) };
      const first = task.status === "pending" ? [] : putBack(task, from);
      return accept(...first, { kind: "task-changed", id, by: from, set });
    }
  }
}

/** Attempts are restored only for a task that had stopped, so that an agent cannot reset its own. */
function putBack(task: Task, by: string): Event[] {
  if (task.status === "blocked" || isFinished(task.status)) return reopen(task, by);
  return [
    { kind: "task-changed", id: task.id, by, set: { status: "pending" } },
    { kind: "report-withdrawn", id: task.id },
  ];
}

/** Cancels the task and its open subtasks. Notifies whoever asked for it, or created a task that now cannot start. */
function cancel(state: State, root: Task, by: string, reason: string, at: number): Decision {
  const waits = waitsIn(state);
  const tasks = [root];
  for (const { id } of tasks) tasks.push(...waits.subtasks(id).filter(({ status }) => !isFinished(status)));
  const stage = by !== USER && tasks.find((task) => task.workflow);
  if (stage) return refuse(`${stage.id} is a stage of a workflow: only the user cancels it`);

  const going = new Set(tasks.map(({ id }) => id));
  const dependents = dependentsIn(state);
  const set = { status: "cancelled", done: day(at), blocked: null } as const;
  const events = tasks.flatMap(({ id }): Event[] => [
    { kind: "task-changed", id, by, set },
    { kind: "report-withdrawn", id },
    ...(dependents.get(id) ?? [])
      .filter((other) => other.created_by !== USER && !going.has(other.id))
      .map((other) => alert(other.created_by, `${other.id} cannot start: ${id} was cancelled. Change or cancel it.`)),
  ]);
  // The run will finish without this task, so notify the user. Agents see it on the board.
  if (root.created_by === USER && by !== USER)
    events.push(alert(USER, `${by} cancelled your task ${root.id}: ${reason}`));
  return { kind: "accepted", events, warnings: [] };
}
