import { isOpen, openTasks, type State } from "../../core/board/state.ts";
import { statusOf } from "../../core/board/waits.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { MAX_MESSAGE_BYTES } from "../../core/protocol/limits.ts";
import { USER } from "../../core/protocol/message/message.ts";
import { readName } from "../../core/protocol/names.ts";
import { isFinished, isTaskId, type Task } from "../../core/protocol/task.ts";
import { readRef } from "../../core/protocol/values.ts";
import { readView, type View } from "../../store/view.ts";
import type { Workspace } from "../../store/workspace.ts";
import { redact } from "../../system/secrets/redact.ts";
import { callerOf } from "../caller.ts";
import { act, createdIn } from "../messages/act.ts";
import { type Fields, vet } from "../messages/send.ts";
import type { GoalFile } from "../plans/goal-file.ts";
import { fileKey, hasText, rewrite, tasksByKey } from "../plans/made-from.ts";
import { titleOf } from "../plans/markdown.ts";
import { paragraphs } from "../plans/plan.ts";
import { type PlanSplit, planTasks } from "../plans/plan-tasks.ts";
import { assigneeFor } from "./assignee.ts";

export interface Goal {
  /** What the user typed. With a file it may be empty. */
  text: string;
  file?: GoalFile;
  to?: string;
  /** The workflow that carries it out. `cast` names the agents that play roles of another name. */
  workflow?: { name: string; from?: string; artifacts?: string; cast?: Record<string, string> };
}

/** How a goal's file was read. */
export type FileReading = { name: string } & (
  | { kind: "plan"; split: PlanSplit }
  /** `earlier` is the open goal that the file gave before: it has the new text now, or it is about other work. */
  | { kind: "prose"; boxes: number; earlier?: { id: string; updated: boolean } }
);

/** What must be posted for a goal. Without `id`, the first task that the messages create is the goal. */
export interface GoalMessages {
  id?: string;
  messages: Fields[];
  reading?: FileReading;
}

export interface GoalTask {
  id: string;
  reading?: FileReading;
  /** What the user must know of how it was taken, such as that a secret in it was redacted. */
  notes: string[];
}

/** The task that a run is asked for, made from the goal's text unless it is there already. */
export async function goalTask(workspace: Workspace, goal: Goal): Promise<GoalTask> {
  let { id, messages, reading } = goalOf(workspace, readView(workspace), goal);
  // The goal is created as the user, even from a lead's session. Updates are sent as the caller, whose rights then
  // apply.
  const caller = callerOf(workspace);
  // A plan with one item that cannot be a task is refused whole.
  if (reading?.kind === "plan") vet(workspace, { ...caller, name: USER }, messages, true);
  const notes: string[] = [];
  for (const fields of messages) {
    const acted = await act(workspace, fields.type === "task-update" ? caller : { ...caller, name: USER }, fields);
    id ??= createdIn(acted.events)[0];
    notes.push(...acted.notes);
  }
  if (!id) throw new Failure("The goal is posted, but the live run has not taken it up. See: rounds status");
  return { id, reading, notes: [...new Set(notes)] };
}

export function goalOf(workspace: Workspace, view: View, goal: Goal): GoalMessages {
  const { file, to } = goal;
  if (file?.kind !== "plan") return withinLimit(oneGoal(workspace, view, goal, file), goal);
  const request = { file, words: goal.text.trim(), to, assignee: assigneeFor(view, to) };
  const { goal: id, messages, split } = planTasks(workspace, view.preview.state, request);
  return withinLimit({ id, messages, reading: { kind: "plan", name: file.name, split } }, goal);
}

function withinLimit(found: GoalMessages, { file }: Goal): GoalMessages {
  if (found.messages.every((fields) => Buffer.byteLength(JSON.stringify(fields)) <= MAX_MESSAGE_BYTES)) return found;
  throw new Failure(
    file?.kind === "plan"
      ? `The open items of ${file.name} are larger than 1 MiB together. Split the plan.`
      : "The goal is larger than 1 MiB. Put its text in the project, and name that file in a shorter goal.",
  );
}

function oneGoal(workspace: Workspace, view: View, goal: Goal, file?: GoalFile & { kind: "prose" }): GoalMessages {
  const { state } = view.preview;
  const text = paragraphs(goal.text, file?.text);
  if (!text) throw new Failure('The goal is empty. Give one, as in: rounds run "add dark mode"', EXIT.usage);
  const ref = readRef(text);
  if (isTaskId(ref)) {
    if (statusOf(state, ref)) return { id: ref, messages: existing(state, ref, goal) };
    throw new Failure(`There is no task ${ref}. See the tasks with: rounds board`);
  }

  const key = file && fileKey(workspace, file.path, file.path ? "" : (file.address ?? file.title));
  const taken = key && file.address && tasksByKey(workspace, state, key).get(key);
  if (taken && statusOf(state, taken) !== "cancelled") return { id: taken, messages: existing(state, taken, goal) };

  const title = titleOf(goal.text.trim()) ?? file?.title ?? "Untitled goal";
  const notes = title === text ? "" : text;
  const reading = file && ({ kind: "prose", name: file.name, boxes: file.boxes } as const);
  // Running the same command again after an interruption goes on with the same goal.
  const isSame = (task: Task): boolean =>
    task.created_by === USER &&
    task.title === redact(title) &&
    task.goal === task.title &&
    hasText(workspace, task, notes);
  const same = openTasks(state).find(isSame);
  if (same) return { id: same.id, messages: existing(state, same.id, goal), reading };
  if (goal.workflow)
    return { messages: [{ ...starting(goal.workflow), subject: title, body: notes || undefined }], reading };

  const id = state.keys.get(`${USER}:${key}`) ?? "";
  const before = isOpen(state, id) ? state.tasks.get(id) : undefined;
  const told = reading && { ...reading, earlier: before && { id, updated: isEditOf(before, title, text) } };
  if (before && told?.earlier?.updated) {
    const update = { ...rewrite(before, told.name), title, goal: title, notes };
    return { id, messages: [update, ...existing(state, id, goal)], reading: told };
  }
  const fields = { subject: title, goal: title, notes: notes || undefined, assignee: assigneeFor(view, goal.to), key };
  return { messages: [{ type: "task-create", ...fields }], reading: told };
}

/** Whether the file still describes this goal: it has the same title, or shares a line of prose. If not, it is a new goal. */
function isEditOf({ title, notes }: Task, newTitle: string, text: string): boolean {
  const lines = new Set(text.split("\n").map((line) => line.trim()));
  return (
    title === newTitle || (notes ?? "").split("\n").some((line) => /^[^#].{20}/.test(line) && lines.has(line.trim()))
  );
}

/**
 * The messages for a goal that is already on the board. A workflow that has begun, or waits for its agents, is left
 * alone.
 */
function existing(state: State, id: string, { workflow, to }: Goal): Fields[] {
  const task = state.tasks.get(id);
  if (to && task && !isFinished(task.status) && task.assignee !== readName(to))
    return [{ type: "task-update", ref: id, subject: `Give ${id} to ${to}`, assignee: to }];
  if (!workflow) return [];
  const begun = task?.workflow === readName(workflow.name);
  if (begun && workflow.from && state.work.get(id)?.flow?.from !== readName(workflow.from))
    throw new Failure(`${id} is under way, so it cannot start at ${workflow.from}. Go on with: rounds run ${id}`);
  const proposed = [...state.requests.values()].some(({ task, from }) => task === id && from === USER);
  return begun || proposed ? [] : [{ ...starting(workflow), subject: `Start ${workflow.name} on ${id}`, ref: id }];
}

const starting = ({ name, ...options }: NonNullable<Goal["workflow"]>): Fields => ({
  type: "request",
  proposal: { workflow: name, ...options },
});
