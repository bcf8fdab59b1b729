import { BOT } from "../../protocol/message/message.ts";
import { ancestorsOf } from "../../protocol/settings/workflow.ts";
import { isFinished, type Task } from "../../protocol/task.ts";
import type { Event } from "../event.ts";
import { sendBack } from "../gates.ts";
import { type State, workOf } from "../state.ts";
import type { Feedback, Flow } from "../work.ts";
import { batchOf } from "./fan-out.ts";

/** Reopens a finished stage at the cost of an attempt. All that was built on it is done again. */
export function goBack(state: State, flow: Flow, target: Task, feedback: Feedback): Event[] {
  const set = { status: "in-progress", done: null } as const;
  return [
    ...resetStagesAfter(state, flow, target, feedback.cause),
    { kind: "task-changed", id: target.id, by: BOT, set, why: feedback.cause },
    { kind: "report-withdrawn", id: target.id },
    ...sendBack(state, { ...target, ...set }, feedback),
  ];
}

/** Resets the later stages. A turn on one of them that began before `at` is out of date. */
export const resetStagesAfter = (state: State, flow: Flow, target: Task, why: string, at?: number): Event[] =>
  flow.stages
    .filter((stage) => ancestorsOf(flow, stage).has(target.stage ?? ""))
    .flatMap(({ task }) => state.tasks.get(task) ?? [])
    .filter(({ status }) => status !== "cancelled")
    .flatMap((task) => resetStage(state, task, why, { after: target.id, at }));

export function resetStage(state: State, task: Task, why: string, cause: { after: string; at?: number }): Event[] {
  const { id } = task;
  const { batch } = workOf(state, id);
  if (task.status === "pending" && !batch) return [];
  const stopped = batchOf(state, id)
    .filter(({ status }) => !isFinished(status))
    .map((share): Event => ({ kind: "task-changed", id: share.id, by: BOT, set: { status: "cancelled" }, why }));
  const set = { status: "pending", done: null, result: null, concerns: null, blocked: null, attempts: null } as const;
  return [...stopped, { kind: "task-changed", id, by: BOT, set, why }, { kind: "stage-reset", id, ...cause }];
}
