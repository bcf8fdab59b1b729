import { type MessageOf, USER } from "../../protocol/message/message.ts";
import { isFinished, isTaskId, type Task } from "../../protocol/task.ts";
import { cycleFinder, describeCycle } from "../cycle.ts";
import { alert, confirm, type Event } from "../event.ts";
import { gatesOf } from "../gates.ts";
import type { Patch } from "../patch.ts";
import { including, patched } from "../patch.ts";
import { type State, workOf } from "../state.ts";
import { statusOf } from "../waits.ts";
import { authorityFault } from "./authority.ts";
import { checkpointOn } from "./checkpoint.ts";
import { accept, type Decision, idOf, type Origin, refuse, taskOf, turnOf } from "./decision.ts";
import { fieldFault, selfReviewFault } from "./fields.ts";
import { changeStatus } from "./status.ts";

type Update = MessageOf<"task-update">;

export function update(state: State, message: Update, origin: Origin): Decision {
  const { from, body, waive = [] } = message;
  const task = taskOf(state, message);
  if (typeof task === "string") return refuse(task);
  const { id } = task;
  const set = changes(state, task, message);
  const after = patched(task, set);
  const fault =
    authorityFault(state, task, set, message) ??
    fieldFault(state.team, { ...message, assignee: set.assignee ?? undefined }) ??
    (set.assignee || set.gates ? selfReviewFault(after) : undefined) ??
    linkFault(state, after, set) ??
    waiverFault(state, after, waive);
  if (fault) return refuse(fault);

  const status = message.status ?? (startsAfresh(state, task, set, message) ? "pending" : undefined);
  const moved = status ? changeStatus(state, after, status, { ...message, body: "" }, body, origin) : accept();
  if (moved.kind === "refused") return moved;

  const events: Event[] = [];
  if (body || Object.keys(set).length > 0)
    events.push({ kind: "task-changed", id, by: from, set, note: body || undefined });
  if (set.assignee && task.assignee && task.start) {
    const turn = turnOf(state, from, origin)?.id;
    const checkpoint = checkpointOn(state, task.assignee, id, turn);
    events.push({ kind: "task-handed-over", id, from: task.assignee, note: body || message.subject, turn, checkpoint });
  }
  events.push(
    ...waiver(state, task, waive, body),
    ...moved.events,
    confirm(from, `${id} ${status === "cancelled" ? "is cancelled" : "updated"}.`),
  );
  if (after.assignee && after.assignee !== from && !isFinished(status ?? task.status)) {
    const notify = state.asleep.has(id) ? alert : confirm;
    events.push(notify(after.assignee, `${from} ${set.assignee ? "handed you" : "changed"} ${id}.`));
  }
  return accept(...events);
}

/** Whether a handoff resets the task to pending. For a blocked task, the sender must be allowed to unblock it. */
function startsAfresh(state: State, task: Task, set: Patch<Task>, message: Update): boolean {
  if (set.assignee === undefined) return false;
  if (task.status === "blocked") return !authorityFault(state, task, set, { ...message, status: "pending" });
  return task.status === "in-progress" || task.status === "in-review";
}

/** The fields that the message gives a new value. */
function changes(state: State, task: Task, message: Update): Patch<Task> {
  const link = (ref: string): string => idOf(state, ref, message.from);
  const { goal, phase, priority, assignee, due, notes, acceptance, gates, result_schema, inputs, outputs } = message;
  const plain = { title: message.title || undefined, goal, phase, type: message.task_type, priority, assignee };
  const links = { depends_on: message.depends_on?.map(link), parent: message.parent && link(message.parent) };
  const clearable = { due, notes, acceptance, gates, result_schema, inputs, outputs, ...links };
  const isEmpty = (value: unknown): boolean => value === "" || (Array.isArray(value) && value.length === 0);
  const entries = [
    ...Object.entries(plain),
    ...Object.entries(clearable).map(([key, value]) => [key, isEmpty(value) ? null : value] as const),
  ];
  const differs = (key: string, value: unknown): boolean =>
    value !== undefined && JSON.stringify(value) !== JSON.stringify(task[key as keyof Task] ?? null);
  return Object.fromEntries(entries.filter(([key, value]) => differs(key, value)));
}

function linkFault(state: State, after: Task, set: Patch<Task>): string | undefined {
  const links = [...(set.depends_on ?? []), ...(set.parent ? [set.parent] : [])];
  if (links.length === 0) return undefined;
  const missing = links.find((id) => !isTaskId(id) || !statusOf(state, id));
  if (missing) return `there is no task ${missing}`;
  const cycle = cycleFinder(state, [after])(after.id);
  return cycle && describeCycle(cycle);
}

function waiverFault(state: State, task: Task, waive: string[]): string | undefined {
  const gates = including(state.team.gates, ...gatesOf(state, task).map(({ name }) => name));
  const unknown = waive.find((gate) => !gates.includes(gate));
  return unknown && `${task.id} has no gate ${unknown}. Its gates: ${gates.join(", ") || "none"}`;
}

/** A task that was blocked at a gate goes on with the report that it has. */
function waiver(state: State, { id, status }: Task, waive: string[], reason: string): Event[] {
  if (waive.length === 0) return [];
  const work = workOf(state, id);
  const set = status === "blocked" && work.report ? ({ status: "in-review", blocked: null } as const) : {};
  return [
    { kind: "gates-waived", id, gates: waive, reason: reason || undefined },
    { kind: "task-changed", id, by: USER, set, why: `waived ${waive.join(", ")}` },
  ];
}
