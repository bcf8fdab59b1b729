import { BOT, USER } from "../../protocol/message/message.ts";
import { hasDefaultGates } from "../../protocol/settings/workflow.ts";
import type { NewTask, Task } from "../../protocol/task.ts";
import { oneLine } from "../../protocol/text/plain-text.ts";
import type { Event } from "../event.ts";
import { toTask } from "../rules/create.ts";
import type { State } from "../state.ts";
import type { Team } from "../team.ts";
import type { Flow } from "../work.ts";
import { fill, fillPaths, type Values, valueAt } from "./template.ts";

export type FlowStage = Flow["stages"][number];

/** A workflow under way. */
export interface Running {
  state: State;
  goal: Task;
  flow: Flow;
}

const VERDICT = {
  type: "object",
  required: ["passed", "findings"],
  properties: { passed: { type: "boolean" }, findings: { type: "string" } },
};

/** What a stage's task, or one of its temps', is to hold. */
export function fieldsOf(
  flow: Flow,
  stage: FlowStage,
  more: Values = {},
  options?: unknown[],
): NewTask & { title: string } {
  const values = { ...flow.values, ...more };
  const ballot = options && {
    type: "object",
    required: ["choice", "reason"],
    properties: { choice: { enum: options }, reason: { type: "string" } },
  };
  return {
    title: oneLine(fill(stage.title, values), 120) || stage.id,
    notes: stage.instructions && fill(stage.instructions, values).trim(),
    acceptance: stage.acceptance && fill(stage.acceptance, values).trim(),
    gates: stage.gates,
    result_schema: stage.back_to ? VERDICT : (ballot ?? stage.result_schema),
    inputs: stage.inputs && fillPaths(stage.inputs, values),
    outputs: stage.outputs && fillPaths(stage.outputs, values),
  };
}

export function stageTask(
  team: Team,
  { goal, flow }: Omit<Running, "state">,
  stage: FlowStage,
  fields: NewTask & { id: string; title: string },
): Event[] {
  const made = toTask({ goal: goal.goal, priority: goal.priority, ...fields }, USER);
  // A list of no inputs still means a folder with nothing else in it.
  const task = { ...made, ...(fields.inputs && { inputs: fields.inputs }), workflow: flow.name, stage: stage.id };
  const created: Event = { kind: "task-created", task, root: goal.id };
  if (task.assignee === BOT) return [created];
  const waived = !hasDefaultGates(stage) ? team.gates.filter((gate) => !stage.gates?.includes(gate)) : [];
  return [
    created,
    { kind: "stage-configured", id: task.id, attempts: stage.attempts, escalateTo: stage.escalate_to, without: waived },
  ];
}

/** The value that `<stage>.<key>` names. */
export const resultAt = ({ state, flow }: Omit<Running, "goal">, source: string): unknown =>
  valueAt(resultsOf(state, flow), source);

export const resultsOf = (state: State, flow: Flow): Values =>
  Object.fromEntries(flow.stages.map(({ id, task }) => [id, state.tasks.get(task)?.result]));

/** The bot's own report on a goal or a stage that it holds. Any gate that the user gave the task still applies. */
export function closeByBot(task: Task, summary: string, set: Pick<Task, "result" | "concerns"> = {}): Event[] {
  return [
    { kind: "task-changed", id: task.id, by: BOT, set: { status: "in-review", ...set }, note: summary },
    { kind: "task-reported", id: task.id, report: `${task.id}#bot`, by: BOT, changed: false, summary },
  ];
}
