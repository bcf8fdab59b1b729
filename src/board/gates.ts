import { BOT, USER } from "../protocol/message.ts";
import type { Task } from "../protocol/task.ts";
import { alert, changeWork, confirm, type Event } from "./event.ts";
import { including } from "./patch.ts";
import { type Feedback, type State, workOf } from "./state.ts";
import { isActive, superiorOf } from "./team.ts";

export const APPROVAL = "approval";
export const checkOf = (gate = ""): string | undefined => (gate.startsWith("check:") ? gate.slice(6) : undefined);
export const checksOf = (gates: string[]): string[] => gates.flatMap((gate) => checkOf(gate) ?? []);
export const reviewerOf = (gate = ""): string | undefined => (gate.startsWith("review:") ? gate.slice(7) : undefined);

export const day = (at: number): string => new Date(at).toISOString().slice(0, 10);

/** A task's gates in order: the config's if it changed files, then its own, less those that the user waived. */
export function gatesOf(state: State, task: Task): string[] {
  const { report, waived = [] } = workOf(state, task.id);
  const defaults = report?.changed === false ? [] : state.team.gates;
  return including(defaults, ...(task.gates ?? [])).filter((gate) => !waived.includes(gate));
}

/** The gates that a reported task has yet to pass. */
export function gatesLeft(state: State, task: Task): string[] {
  const { report } = workOf(state, task.id);
  if (task.status !== "in-review" || !report) return [];
  return gatesOf(state, task).filter((gate) => !report.passed.includes(gate));
}

/** What follows for a reported task with no one having to act: it is done, or its next gate cannot be held. */
export function settle(state: State, task: Task, at: number): Event[] {
  const work = workOf(state, task.id);
  if (task.status !== "in-review" || !work.report) return [];
  const [gate] = gatesLeft(state, task);
  if (!gate) return work.branch ? [] : finish(task, at);

  const check = checkOf(gate);
  const reviewer = reviewerOf(gate);
  if (check && !state.team.checks.includes(check)) return block(state, task, `the check ${check} is not in the config`);
  if (!reviewer) return [];
  if (work.workers?.includes(reviewer)) return block(state, task, `${gate} cannot be held: ${reviewer} worked on it`);
  if (!isActive(state.team, reviewer)) return block(state, task, `${gate} cannot be held: ${reviewer} is not active`);
  const misses = work.report.misses ?? 0;
  return misses < state.team.attempts ? [] : block(state, task, `${reviewer} gave no verdict in ${misses} turns`);
}

export function finish(task: Task, at: number, commit?: string): Event[] {
  const told = including([task.created_by], task.assignee).filter(Boolean);
  return [
    { kind: "task-changed", id: task.id, by: BOT, set: { status: "done", done: day(at), commit } },
    changeWork(task.id, { report: null, feedback: null }),
    ...told.map((name) => confirm(name, `${task.id} is done.`)),
  ];
}

/** A workflow's stage that names a check is there to make it pass, so an earlier failure is no excuse. */
export const mustMend = (task: Task, check: string): boolean =>
  !!task.workflow && !!task.gates?.includes(`check:${check}`);

export const attemptLimit = (state: State, id: string): number => workOf(state, id).attemptLimit ?? state.team.attempts;

/** Returns a task to its assignee with the evidence, at the cost of an attempt. At the limit it is blocked. */
export function sendBack(state: State, task: Task, feedback: Feedback): Event[] {
  const attempts = (task.attempts ?? 0) + 1;
  const counted: Event = { kind: "task-changed", id: task.id, by: BOT, set: { attempts }, why: feedback.cause };
  if (attempts < attemptLimit(state, task.id)) return [counted, ...giveBack(task, feedback)];
  const reason = `gave up after ${attempts} ${attempts === 1 ? "attempt" : "attempts"}: ${feedback.cause}`;
  return [counted, changeWork(task.id, { feedback }), ...block(state, task, reason)];
}

/** Returns a task to its assignee at no attempt. */
export function giveBack(task: Task, feedback: Feedback): Event[] {
  const { id } = task;
  const reopened: Event[] =
    task.status === "in-review" || task.status === "done"
      ? [{ kind: "task-changed", id, by: BOT, set: { status: "in-progress", done: null }, why: feedback.cause }]
      : [{ kind: "task-woken", id }];
  return [...reopened, changeWork(id, { feedback, report: null })];
}

/** Blocks a task and raises it: to the assignee's lead the first time, and after that to the user. */
export function block(state: State, task: Task, reason: string, by: string = BOT): Event[] {
  const { id } = task;
  const { blocks: earlier = 0, escalateTo = "" } = workOf(state, id);
  const blocks = earlier + 1;
  const named = escalateTo !== task.assignee && isActive(state.team, escalateTo);
  const raisedTo = blocks > 1 || by === USER ? USER : named ? escalateTo : superiorOf(state.team, task.assignee);
  return [
    { kind: "task-changed", id, by, set: { status: "blocked", blocked: reason }, why: reason },
    changeWork(id, { blocks, raisedTo }),
    raisedTo === USER ? confirm(USER, `${id} is blocked: ${reason}`) : alert(raisedTo, `${id} is blocked: ${reason}`),
  ];
}

/** Puts a task back in line with its attempts restored. */
export function reopen(task: Task, by: string): Event[] {
  const set = { status: "pending", blocked: null, attempts: null, done: null } as const;
  return [
    { kind: "task-changed", id: task.id, by, set },
    changeWork(task.id, { report: null, excused: null, raisedTo: null, blocks: by === USER ? null : undefined }),
  ];
}
