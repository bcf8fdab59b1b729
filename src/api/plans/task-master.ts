import * as z from "zod/mini";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { isRecord } from "../../core/protocol/loose/data.ts";
import { readPriority } from "../../core/protocol/values.ts";
import { id, listOf, parseItems, text, title } from "./json-fields.ts";
import { asTitle } from "./markdown.ts";
import { type Plan, type PlanItem, paragraphs, stateOf, statusWarnings } from "./plan.ts";

const DEFAULT_TAG = "master";

const fields = {
  title,
  description: text,
  details: text,
  status: text,
  testStrategy: text,
  acceptanceCriteria: text,
  dependencies: listOf(id),
};
const subtaskSchema = z.object(fields);
const taskSchema = z.object({ ...fields, id, priority: text, subtasks: listOf(subtaskSchema) });

type Tag = { tasks: unknown[]; metadata?: unknown };
const isTag = (value: unknown): value is Tag =>
  isRecord(value) &&
  Array.isArray(value.tasks) &&
  (value.tasks.length === 0 || value.tasks.some((task) => isRecord(task) && "id" in task && "title" in task));

/** `tag` was asked for, and `currentTag` is the one that Task Master itself would use. */
export function readTaskMaster(
  data: Record<string, unknown>,
  place: string,
  { tag, currentTag }: { tag?: string; currentTag?: string },
): Plan | undefined {
  // Files from before Task Master had tags hold one list.
  const entries = Object.entries(isTag(data) ? { [DEFAULT_TAG]: data } : data);
  const tags = new Map(entries.filter((entry): entry is [string, Tag] => isTag(entry[1])));
  if (tags.size === 0) return undefined;
  const names = [...tags.keys()];
  const name = tag ?? [currentTag, DEFAULT_TAG, names.length === 1 && names[0]].find((one) => one && tags.has(one));
  const chosen = name && tags.get(name);
  if (!chosen) throw new Failure(`${place} has the tags ${names.join(", ")}. Pick one with --tag NAME.`, EXIT.usage);

  const tasks = parseItems(taskSchema, chosen.tasks, place, isTag(data) ? "tasks" : `${name}.tasks`);
  const positions = new Map(tasks.map((task, n) => [task.id, n]));
  const others = names.filter((other) => other !== name);
  return {
    kind: "task-master",
    name,
    title: name === DEFAULT_TAG ? undefined : asTitle(`The tasks of ${name}`),
    context: "",
    items: tasks.map((task, n) => itemOf(task, (other) => (positions.get(other) ?? n) < n)),
    warnings: [
      ...(others.length > 0 && !tag
        ? [`The tag is ${name}. For another, add --tag and one of: ${others.join(", ")}.`]
        : []),
      ...statusWarnings(tasks.map(({ status }) => status)),
    ],
  };
}

/** Subtasks are the steps of their task, so a dependency on `4.2` is one on task 4. */
function itemOf(task: z.infer<typeof taskSchema>, isEarlier: (id: string) => boolean): PlanItem {
  const taskOf = (ref: string): string => ref.replace(/\..*/, "");
  const steps = task.subtasks.filter(({ status }) => stateOf(status) === "open");
  const finished = task.subtasks.filter(({ status }) => stateOf(status) === "finished");
  // Steps of two tasks may depend on each other, which would be a cycle between the tasks. Keep only those on earlier
  // tasks.
  const ofSteps = steps.flatMap((step) => step.dependencies.filter((ref) => ref.includes(".")).map(taskOf));
  return {
    id: task.id,
    title: asTitle(task.title),
    state: stateOf(task.status),
    dependsOn: [...task.dependencies.map(taskOf), ...ofSteps.filter(isEarlier)],
    priority: readPriority(task.priority),
    acceptance: paragraphs(task.acceptanceCriteria, task.testStrategy),
    notes: paragraphs(
      task.description,
      task.details,
      finished.length > 0 && `Already done:\n${finished.map((step) => `- ${step.title}`).join("\n")}`,
      ...steps.map((step, n) => {
        const test = paragraphs(step.acceptanceCriteria, step.testStrategy);
        return paragraphs(`### Step ${n + 1}: ${step.title}`, step.description, step.details, test && `Test: ${test}`);
      }),
      `It is task ${task.id} in the plan.`,
    ),
  };
}
