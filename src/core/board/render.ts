import { formatTime } from "../protocol/message/file-name.ts";
import type { Task } from "../protocol/task.ts";
import { yamlEntry } from "../protocol/text/write-yaml.ts";
import type { State } from "./state.ts";

const KEY_ORDER = [
  ...["id", "title", "goal", "phase", "type", "priority", "created_by", "assignee", "start", "due", "done", "status"],
  ...["notes", "depends_on", "parent", "acceptance", "gates", "result_schema", "inputs", "outputs", "workflow"],
  ...["stage", "attempts", "blocked", "concerns", "result", "commit", "proof"],
] as const satisfies (keyof Task)[];

const rendered = new WeakMap<Task, string>();
/** Keys whose values most tasks share. */
const common = new Map(
  ["goal", "phase", "type", "priority", "created_by", "assignee", "start", "due", "done", "status"].map((key) => [
    key,
    new Map<unknown, string>(),
  ]),
);

export function renderBoard(state: State): string {
  const updated = state.updatedAt === null ? null : formatTime(state.updatedAt);
  const head = yamlEntry("last_updated", updated, 0) + yamlEntry("next_id", state.nextTask, 0);
  return head + renderTasks([...state.tasks.values()]);
}

export const renderTasks = (tasks: Task[]): string =>
  tasks.length === 0 ? "tasks: []\n" : `tasks:\n${tasks.map(renderTask).join("")}`;

/** A task with the board's keys, in the board's order. */
export function boardEntry(task: Task): Record<string, unknown> {
  const entry: Record<string, unknown> = {};
  for (const key of KEY_ORDER) if (task[key] !== undefined) entry[key] = task[key];
  return task.extra ? { ...entry, ...task.extra, ...entry } : entry;
}

function renderTask(task: Task): string {
  let text = rendered.get(task);
  if (text === undefined) {
    const lines = Object.entries(boardEntry(task)).map(([key, value]) => renderEntry(key, value));
    text = `-${lines.join("").slice(1)}`;
    rendered.set(task, text);
  }
  return text;
}

function renderEntry(key: string, value: unknown): string {
  const known = common.get(key);
  let text = known?.get(value);
  if (text === undefined) {
    text = yamlEntry(key, value, 2);
    known?.set(value, text);
  }
  return text;
}
