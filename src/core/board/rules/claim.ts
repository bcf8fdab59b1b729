import type { MessageOf } from "../../protocol/message/message.ts";
import type { Task } from "../../protocol/task.ts";
import { confirm } from "../event.ts";
import { day } from "../gates.ts";
import type { State } from "../state.ts";
import { describeWait, MAX_IN_PROGRESS, waitsIn } from "../waits.ts";
import { accept, type Decision, type Origin, refuse, taskOf } from "./decision.ts";
import { fieldFault } from "./fields.ts";

export function claim(state: State, message: MessageOf<"task-claim">, origin: Origin): Decision {
  const { from } = message;
  const task = taskOf(state, message);
  if (typeof task === "string") return refuse(task);
  if (origin.turn && origin.turn.kind !== "plan")
    return refuse("tasks are claimed in a plan turn, not while executing");
  if (task.status !== "pending" && task.status !== "in-progress") return refuse(`${task.id} is already ${task.status}`);
  if (task.assignee && task.assignee !== from) return refuse(`${task.id} belongs to ${task.assignee}`);
  if (task.assignee && task.status === "in-progress") return accept(confirm(from, `${task.id} is already yours.`));
  const fault = startFault(state, { ...task, assignee: from });
  if (fault) return refuse(fault);

  const set = { assignee: from, status: "in-progress", start: task.start ?? day(origin.at) } as const;
  return accept({ kind: "task-changed", id: task.id, by: from, set }, confirm(from, `${task.id} is yours.`));
}

/** Why this task cannot go in progress with its assignee. */
export function startFault(state: State, task: Task): string | undefined {
  const { id, assignee, gates } = task;
  const waits = waitsIn(state);
  const wait = waits.of(task);
  if (wait) return `${id} ${describeWait(wait)}`;
  const busy = [...state.tasks.values()].filter(
    (other) => other.assignee === assignee && other.status === "in-progress" && other.id !== id && waits.isReady(other),
  );
  if (busy.length < MAX_IN_PROGRESS) return fieldFault(state.team, { assignee, gates });
  return `${assignee} already has ${busy.length} tasks in progress (${busy.map((other) => other.id).join(", ")})`;
}
