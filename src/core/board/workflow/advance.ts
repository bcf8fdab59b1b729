import { BOT, USER } from "../../protocol/message/message.ts";
import { type Task, taskId } from "../../protocol/task.ts";
import { oneLine } from "../../protocol/text/plain-text.ts";
import type { Event } from "../event.ts";
import { day, giveBack } from "../gates.ts";
import { toTask } from "../rules/create.ts";
import { isOpen, type State, workOf } from "../state.ts";
import { isActive, topLeads } from "../team.ts";
import { statusOf } from "../waits.ts";
import { fanOut, join } from "./fan-out.ts";
import { goBack, resetStage, resetStagesAfter } from "./go-back.ts";
import { closeByBot, type FlowStage, type Running, resultAt, resultsOf } from "./stage-task.ts";
import { asText, fill, valueAt } from "./template.ts";

/**
 * The bot's next step in a task's workflow. It depends only on the board, so it can be called at any time. Each step
 * changes a task of the workflow, which triggers the next step.
 */
export const advanceWorkflow = (state: State, task: Task, at: number): Event[] => [
  ...nextMove(state, task, at),
  ...waitingElsewhere(state, task).map(({ id }): Event => ({ kind: "dependency-met", id })),
];

/** The bot's tasks in other workflows that waited for this one. Touching them triggers their own next step. */
const waitingElsewhere = (state: State, { id, status, workflow }: Task): Task[] =>
  status !== "done"
    ? []
    : [...state.tasks.values()].filter(
        (other) =>
          other.assignee === BOT &&
          other.depends_on?.includes(id) &&
          isBotsToMove(state, other) &&
          (!workflow || workOf(state, other.id).root !== workOf(state, id).root),
      );

/** The next step for this task's workflow. A stage that the user has reopened advances even if its goal is finished. */
function nextMove(state: State, task: Task, at: number): Event[] {
  const goal = task.workflow ? state.tasks.get(workOf(state, task.id).root ?? "") : undefined;
  const flow = goal && workOf(state, goal.id).flow;
  if (!goal || !flow) return [];
  const running = { state, goal, flow };
  for (const stage of flow.stages) {
    const events = moveAt(running, stage, at);
    if (events.length > 0) return events;
  }
  return isBotsToMove(state, goal) ? (sendBackToLastStage(running) ?? close(running)) : [];
}

function moveAt(running: Running, stage: FlowStage, at: number): Event[] {
  const { state } = running;
  const task = state.tasks.get(stage.task);
  if (!task) return [];
  const { batch, followedUp } = workOf(state, task.id);
  if (task.status === "done") {
    if (stage.back_to && valueAt(task.result, "passed") === false) return failVerdict(running, stage, task);
    return stage.follow_up && !followedUp ? followUp(running, stage.follow_up, task) : [];
  }
  // Its temps were made from a result that is being done again, as after an undo.
  const redone = task.depends_on?.find((id) => isOpen(state, id));
  if (batch && redone && task.status !== "cancelled")
    return resetStage(state, task, `${redone} is being done again`, { after: redone });
  if (isUnneeded(running, stage, task))
    return [{ kind: "task-changed", id: task.id, by: BOT, set: { status: "done", done: day(at) }, why: "not needed" }];
  if (!stage.for_each || !isBotsToMove(state, task)) return [];
  return batch ? join(running, stage, task, at) : fanOut(running, stage, task, at);
}

const isBotsToMove = (state: State, { id, assignee, status, depends_on = [] }: Task): boolean =>
  assignee === BOT &&
  (status === "pending" || status === "in-progress") &&
  depends_on.every((needed) => statusOf(state, needed) === "done") &&
  ![...state.requests.values()].some(({ task }) => task === id);

function failVerdict({ state, flow }: Running, verdict: FlowStage, { id, result }: Task): Event[] {
  const target = state.tasks.get(flow.stages.find((stage) => stage.id === verdict.back_to)?.task ?? "");
  if (!target || target.status === "cancelled") return [];
  const cause = `the stage ${verdict.id} (${id}) found faults`;
  return goBack(state, flow, target, { cause, evidence: asText(valueAt(result, "findings")) });
}

/** Whether the stage is next, and the value that its `only_if` names is empty. One that was sent back is always needed. */
function isUnneeded(running: Running, { only_if }: FlowStage, task: Task): boolean {
  const { state } = running;
  if (!only_if || task.status !== "pending" || workOf(state, task.id).feedback) return false;
  if (task.depends_on?.some((id) => statusOf(state, id) !== "done")) return false;
  const value = resultAt(running, only_if);
  return Array.isArray(value) ? value.length === 0 : !value;
}

function followUp({ state, flow }: Running, rule: NonNullable<FlowStage["follow_up"]>, from: Task): Event[] {
  const { team } = state;
  const items = valueAt(from.result, rule.each);
  const [lead, ...otherLeads] = topLeads(team);
  const assignee = rule.role && isActive(team, rule.role) ? rule.role : lead && otherLeads.length === 0 ? lead : USER;
  const tasks = (Array.isArray(items) ? items : []).map((item, n): Event => {
    const filled = (text = ""): string => fill(text, { ...flow.values, item }).trim();
    const title = oneLine(filled(rule.title), 120);
    const notes = `${filled(rule.instructions) || asText(item)}\n\nFound in ${from.id}, of the workflow ${flow.name}.`;
    const acceptance = filled(rule.acceptance);
    const fields = { title, notes, acceptance, assignee, priority: "low", task_type: "improvement" } as const;
    return { kind: "task-created", task: toTask({ ...fields, id: taskId(state.nextTask + n) }, BOT) };
  });
  return [...tasks, { kind: "stage-followed-up", id: from.id }];
}

/**
 * When the goal fails its own gate, sends the findings to the last stage that may change code. Later stages are redone.
 */
function sendBackToLastStage({ state, goal, flow }: Running): Event[] | undefined {
  const { feedback } = workOf(state, goal.id);
  const lastOf = (stages: FlowStage[]): Task | undefined =>
    stages
      .flatMap(({ task }) => state.tasks.get(task) ?? [])
      .findLast(({ assignee, status }) => assignee !== BOT && status === "done");
  const last = lastOf(flow.stages.filter(({ documents_only }) => !documents_only)) ?? lastOf(flow.stages);
  if (!feedback || !last || !goal.depends_on?.includes(last.id)) return undefined;
  const cause = `the goal ${goal.id} came back: ${feedback.cause}`;
  return [
    { kind: "feedback-cleared", id: goal.id },
    ...giveBack(last, { ...feedback, cause }),
    ...resetStagesAfter(state, flow, last, cause),
  ];
}

/** The bot writes the closing report itself, so no agent can leave a failure or a dissent out of it. */
function close({ state, goal, flow }: Running): Event[] {
  const tasks = flow.stages.flatMap((stage) => {
    const task = state.tasks.get(stage.task);
    return task ? [{ stage, task, summary: workOf(state, task.id).summary }] : [];
  });
  const concerns = tasks.flatMap(({ stage, task }) => {
    if (task.status === "cancelled") return [`${stage.id} was cancelled`];
    return task.concerns ? [`${stage.id}${workOf(state, task.id).batch ? " is partial" : ""}: ${task.concerns}`] : [];
  });
  const lines = [
    flow.headline && oneLine(fill(flow.headline, resultsOf(state, flow))),
    ...concerns,
    ...tasks.filter(({ stage }, n) => stage.vote || n === tasks.length - 1).map(({ summary }) => summary),
  ];
  return closeByBot(goal, lines.filter(Boolean).join("\n") || "Every stage is done.");
}
