import { BOT, isReport, type Message, USER } from "../../protocol/message/message.ts";
import { stagesBefore } from "../../protocol/settings/workflow.ts";
import type { Task } from "../../protocol/task.ts";
import { type Origin, taskOf } from "../rules/decision.ts";
import { flowOf, type State } from "../state.ts";
import { failedIn, sharesOf } from "./fan-out.ts";
import type { FlowStage } from "./stage-task.ts";
import { valueAt } from "./template.ts";

/** Why a report on a stage cannot be taken: it comes from another turn, or the stages after it could not use it. */
export function stageReportFault(state: State, message: Message, { turn }: Origin): string | undefined {
  const task = isReport(message) && message.ref ? taskOf(state, { ...message, ref: message.ref }) : undefined;
  if (typeof task !== "object" || !task.workflow || message.from !== task.assignee) return undefined;
  if (task.status !== "pending" && task.status !== "in-progress") return undefined;
  if (turn && (turn.task !== task.id || turn.kind !== "execute"))
    return `${task.id} is a stage of a workflow, and is reported in a turn of its own`;
  const result = message.type === "task-done" ? message.result : undefined;
  const fault = listFault(state, task, result);
  if (fault) return fault;

  const said = `${message.subject} ${message.body} ${message.type === "task-done" ? message.concerns : ""}`;
  const unnamed = failedBefore(state, task).filter(({ id }) => !said.includes(id));
  if (unnamed.length === 0 || message.from === USER) return undefined;
  return `the result is partial, and your report must say so. Name in its body what failed: ${unnamed.map(({ id, title }) => `${id} (${title})`).join(", ")}`;
}

export const stageOf = (state: State, task: Task): FlowStage | undefined =>
  flowOf(state, task.id)?.stages.find(({ id }) => id === task.stage);

/** The tasks that the bot holds for the stages just before this task's that fanned out. */
export function fannedBefore(state: State, task: Task): Task[] {
  const flow = flowOf(state, task.id);
  const stage = stageOf(state, task);
  if (!flow || !stage) return [];
  const before = stagesBefore(flow, stage);
  return flow.stages
    .filter(({ id }) => before.includes(id))
    .flatMap((earlier) => state.tasks.get(earlier.task) ?? [])
    .filter(({ assignee }) => assignee === BOT);
}

export const failedBefore = (state: State, task: Task): Task[] =>
  stageOf(state, task)?.task === task.id ? fannedBefore(state, task).flatMap(({ id }) => failedIn(state, id)) : [];

function listFault(state: State, task: Task, result: unknown): string | undefined {
  const flow = flowOf(state, task.id);
  if (!flow) return undefined;
  const own = (source = ""): string | undefined =>
    source.startsWith(`${task.stage}.`) ? source.slice(source.indexOf(".") + 1) : undefined;
  for (const later of flow.stages) {
    const [items, options] = [own(later.for_each), own(later.vote)];
    const shares = items && sharesOf(state.team, flow, later, valueAt(result, items));
    if (items && typeof shares === "string") return `result.${items} ${shares}`;
    const choices = options && valueAt(result, options);
    if (options && !(Array.isArray(choices) && choices.length > 1))
      return `result.${options} must be a list of two or more`;
  }
  return undefined;
}
