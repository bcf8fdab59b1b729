import { type MessageOf, USER } from "../../protocol/message/message.ts";
import type { Task } from "../../protocol/task.ts";
import { confirm } from "../event.ts";
import { day, sendBack } from "../gates.ts";
import { resultFault } from "../result-schema.ts";
import { type State, workOf } from "../state.ts";
import { describeWait, waitsIn } from "../waits.ts";
import { accept, type Decision, type Origin, refuse, taskOf } from "./decision.ts";

type ReportMessage = Pick<
  MessageOf<"task-done">,
  "from" | "subject" | "body" | "concerns" | "decisions" | "result" | "tests_changed" | "already_failing"
> & {
  type: string;
};

export function done(state: State, message: MessageOf<"task-done">, origin: Origin): Decision {
  const task = taskOf(state, message);
  return typeof task === "string" ? refuse(task) : report(state, task, message, origin);
}

/** Accepts a report and starts the gates. `advanceGates` then finishes a task that has none. */
export function report(state: State, task: Task, message: ReportMessage, origin: Origin): Decision {
  const { from, body, concerns, result } = message;
  const { id, status } = task;
  if (from !== task.assignee && from !== USER) {
    return refuse(task.assignee ? `${id} belongs to ${task.assignee}` : `${id} is not yours. Claim it first`);
  }
  if (status === "done" || status === "in-review") return accept(confirm(from, `${id} is already ${status}.`));
  if (status === "cancelled" || (status === "blocked" && from !== USER)) return refuse(`${id} is ${status}`);
  const fault = reportFault(state, task, message, origin);
  if (fault) return refuse(fault);

  const work = workOf(state, id);
  const { turn } = origin;
  if (turn?.end?.fault) return accept(...sendBack(state, task, turn.end.fault));
  // Work that no turn's snapshots covered is assumed to have changed files.
  const changed = !turn?.end || turn.end.changed || work.changed !== false || hasLooseEdits(state, id);
  const set = { status: "in-review", start: task.start ?? day(origin.at), blocked: null } as const;
  return accept(
    {
      kind: "task-changed",
      id,
      by: from,
      set: { ...set, concerns: concerns || null, result },
      note: body || undefined,
    },
    {
      kind: "task-reported",
      id,
      report: origin.file,
      by: from,
      changed,
      tree: turn?.end?.span?.after,
      summary: body || (message.type === "task-done" && message.subject) || undefined,
      testsChanged: reasonIn(message.tests_changed),
      alreadyFailing: reasonIn(message.already_failing),
    },
    ...(message.decisions ? [{ kind: "decisions-recorded", id, decisions: message.decisions } as const] : []),
  );
}

/** Models fill in every field that they are shown, so a value such as "no" or "true" does not count as a reason. */
const reasonIn = (text = ""): string | undefined =>
  /^\P{L}*(|no|none|n\/a|nothing|false|true|yes|null|no (tests? )?(were )?change[sd]?)\P{L}*$/iu.test(text)
    ? undefined
    : text;

/** Whether an unfinished or cancelled subtask left edits in the project's folder. Those have passed no gate. */
function hasLooseEdits(state: State, id: string): boolean {
  const waits = waitsIn(state);
  const parts = new Set([id]);
  for (const part of parts) for (const task of waits.subtasks(part)) if (task.status !== "done") parts.add(task.id);
  return [...parts].some((part) => workOf(state, part).changed && !workOf(state, part).branch);
}

function reportFault(state: State, task: Task, { result }: ReportMessage, { turn }: Origin): string | undefined {
  const wait = waitsIn(state).of(task);
  if (wait) return `${task.id} ${describeWait(wait)}`;
  if (turn && turn.place !== "in-place" && turn.kind === "execute" && turn.task !== task.id) {
    return `this turn's folder holds the work on ${turn.task} only. ${task.id} gets a turn of its own`;
  }
  if (turn && task.outputs?.length && (turn.task !== task.id || turn.kind !== "execute"))
    return `${task.id}'s outputs are collected from a turn of its own. Report it there`;
  const deniedEdit = turn?.end?.denied.find((denial) => denial.edit);
  if (deniedEdit && !turn?.end?.changed) {
    return `the turn's edit was denied (${deniedEdit.call}) and it changed no file. Do the work, ask the user with a request, or report again if ${task.id} needs no change`;
  }
  return task.result_schema && resultFault(task.result_schema, result);
}
