import { formatTime } from "../protocol/message/file-name.ts";
import type { Task } from "../protocol/task.ts";
import { yamlEntry } from "../protocol/text/write-yaml.ts";
import type { State } from "./state.ts";

const KEY_ORDER = [
  ...["id", "title", "goal", "phase", "type", "priority", "created_by", "assignee", "start", "due", "done", "status"],
  ...["notes", "depends_on", "parent", "acceptance", "gates", "result_schema", "inputs", "outputs", "workflow"],
  ...["stage", "attempts", "blocked", "concerns", "result", "commit", "proof"],
] as const satisfies (keyof Task)[];

/** A memo of a pure function. A task is never changed in place, and its entry goes when the task does. */
const rendered = new WeakMap<Task, string>();

/** Keys whose values most tasks share. */
const SHARED_KEYS = ["goal", "phase", "type", "priority", "created_by", "assignee", "start", "due", "done", "status"];

/** The text of each value of those keys, for the length of one rendering. */
type SharedEntries = Map<string, Map<unknown, string>>;

export function renderBoard(state: State): string {
  const updated = state.updatedAt === null ? null : formatTime(state.updatedAt);
  const head = yamlEntry("last_updated", updated, 0) + yamlEntry("next_id", state.nextTask, 0);
  return head + renderTasks([...state.tasks.values()]);
}

export function renderTasks(tasks: Task[]): string {
  const shared: SharedEntries = new Map(SHARED_KEYS.map((key) => [key, new Map()]));
  return tasks.length === 0 ? "tasks: []\n" : `tasks:\n${tasks.map((task) => renderTask(task, shared)).join("")}`;
}

/** A task with the board's keys, in the board's order. */
export function boardEntry(task: Task): Record<string, unknown> {
  const entry: Record<string, unknown> = {};
  for (const key of KEY_ORDER) if (task[key] !== undefined) entry[key] = task[key];
  return task.extra ? { ...entry, ...task.extra, ...entry } : entry;
}

function renderTask(task: Task, shared: SharedEntries): string {
  let text = rendered.get(task);
  if (text === undefined) {
    const lines = Object.entries(boardEntry(task)).map(([key, value]) => renderEntry(key, value, shared.get(key)));
    text = `-${lines.join("").slice(1)}`;
    rendered.set(task, text);
  }
  return text;
}

function renderEntry(key: string, value: unknown, known?: Map<unknown, string>): string {
  let text = known?.get(value);
  if (text === undefined) {
    text = yamlEntry(key, value, 2);
    known?.set(value, text);
  }
  return text;
}
