import { cycleFinder } from "../../core/board/cycle.ts";
import { emptyState } from "../../core/board/state.ts";
import type { Team } from "../../core/board/team.ts";
import { USER } from "../../core/protocol/message/message.ts";
import { meansNone, readName } from "../../core/protocol/names.ts";
import { idNumber, isFinished, isTaskId, type Task, taskId } from "../../core/protocol/task.ts";
import { readDate } from "../../core/protocol/text/dates.ts";
import { cite } from "../../core/protocol/text/plain-text.ts";
import { squash } from "../../core/protocol/text/words.ts";
import { readPriority, readRef, readStatus, readTaskType } from "../../core/protocol/values.ts";
import type { ReferenceBoard } from "./reference-board.ts";

export interface AdoptedTasks {
  tasks: Task[];
  nextId: number;
  /** Notes on the values that could not be adopted as they were. */
  notes: string[];
}

/** Keys that have a meaning in `rounds`. The old bot never validated them, so they are not taken over as they are. */
const OURS = "depends_on parent gates result_schema inputs outputs workflow stage attempts result commit".split(" ");

/** The old bot validates nothing. An invalid value is kept on its task as `original_<key>`. */
export function adoptTasks({ entries, nextId }: ReferenceBoard, team: Team): AdoptedTasks {
  const given = entries.map(({ id }) => readRef(text(id)));
  let next = given.filter(isTaskId).reduce((most, id) => Math.max(most, idNumber(id) + 1), Math.max(1, nextId));
  const taken = new Set<string>();
  const notes: string[] = [];
  const tasks = entries.map((entry, n) => {
    const own = given[n] ?? "";
    const id = isTaskId(own) && !taken.has(own) ? own : taskId(next++);
    taken.add(id);
    const task = taskOf(id, entry, team, (note) => notes.push(`${id}: ${note}`));
    if (id === own) return task;
    notes.push(`${id} is the new id of ${cite(task.title)}, as ${cite(own)} is ${taken.has(own) ? "taken" : "no id"}.`);
    return { ...task, extra: { ...task.extra, original_id: entry.id ?? null } };
  });
  for (const task of tasks) takeLinks(task, tasks, taken);
  for (const task of tasks) {
    const clashes = OURS.filter((key) => key in (task.extra ?? {}));
    const entries = Object.entries(task.extra ?? {}).map(([key, v]) => [
      OURS.includes(key) ? `original_${key}` : key,
      v,
    ]);
    task.extra = entries.length > 0 ? Object.fromEntries(entries) : undefined;
    for (const key of clashes) notes.push(`${task.id}: its ${key} has no effect, and is kept as original_${key}.`);
  }
  return { tasks, nextId: next, notes };
}

function taskOf(id: string, entry: Record<string, unknown>, team: Team, note: (text: string) => void): Task {
  const { id: _, title, goal, phase, type, priority, created_by, assignee, start, due, done, status, ...rest } = entry;
  const { notes, acceptance, ...extra } = rest;
  const known = <T>(key: string, value: unknown, read: (text: string) => T | undefined, blank: T, other = blank): T => {
    const meant = meansNone(text(value)) ? blank : read(text(value));
    if (meant !== undefined) return meant;
    extra[`original_${key}`] = value;
    note(
      `${key} ${cite(text(value))} could not be taken. It is ${other ?? "empty"} now, with the text in original_${key}.`,
    );
    return other;
  };
  const task: Task = {
    id,
    title: text(title),
    goal: text(goal),
    phase: text(phase),
    type: readTaskType(text(type)) ?? (text(type) || "feature"),
    priority: known("priority", priority, readPriority, "medium"),
    created_by: agentOf(text(created_by), team),
    assignee: agentOf(text(assignee), team),
    start: known("start", start, readDate, null),
    due: known("due", due, readDate, null),
    done: known("done", done, readDate, null),
    // No agent should spend money on a task that may be finished or shelved.
    status: known("status", status, readStatus, "pending", "blocked"),
    notes: text(notes) || null,
    acceptance: text(acceptance) || undefined,
    extra,
  };
  // Here a task is in review only with a report and gates to pass, so this one would wait for ever.
  if (task.status === "in-review") {
    extra.original_status = status;
    task.status = "blocked";
    note("it was in review, and is blocked until you say how that went.");
  }
  if (task.status === "blocked") task.blocked = `its status was ${cite(text(status))} when the workspace was adopted`;
  const isKnown = ["", USER, ...team.members.map(({ name }) => name)].includes(task.assignee);
  if (!isKnown && !isFinished(task.status))
    note(
      `its assignee ${cite(task.assignee)} is not an agent. Name one with: rounds task update ${id} --assignee NAME`,
    );
  return task;
}

/** Links that someone kept on the board by hand take effect, if they name its tasks and make no loop. */
function takeLinks(task: Task, tasks: Task[], ids: Set<string>): void {
  const extra = task.extra ?? {};
  for (const key of ["depends_on", "parent"] as const) {
    if (!(key in extra)) continue;
    const named = [extra[key]].flat().flatMap((value) => text(value).split(/[\s,]+/));
    const links = named.filter(Boolean).map(readRef);
    const linked = key === "parent" ? { parent: links[0] } : { depends_on: links.length > 0 ? links : undefined };
    if (!links.every((id) => ids.has(id)) || (key === "parent" && links.length > 1)) continue;
    if (cycleFinder(emptyState(), [...tasks, { ...task, ...linked }])(task.id)) continue;
    Object.assign(task, linked);
    delete extra[key];
  }
}

/** The old roles are named in PascalCase, so `FrontEnd` is the agent in the folder `front-end`. */
export function agentOf(written: string, { members }: Team): string {
  const name = meansNone(written) ? "" : readName(written);
  const member = members.find((m) => m.name === name) ?? members.find((m) => squash(m.name) === squash(name));
  return member?.name ?? name;
}

function text(value: unknown): string {
  if (value === null || value === undefined) return "";
  if (Array.isArray(value) && value.length === 1) return text(value[0]);
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}
