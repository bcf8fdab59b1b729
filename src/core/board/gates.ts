import { BOT, USER } from "../protocol/message/message.ts";
import type { Task } from "../protocol/task.ts";
import { counted } from "../protocol/text/amounts.ts";
import { alert, changeWork, confirm, type Event } from "./event.ts";
import { including } from "./patch.ts";
import { type Feedback, type State, workOf } from "./state.ts";
import { isActive, superiorOf } from "./team.ts";

export const APPROVAL = "approval";
const CANNOT_BE_HELD = " cannot be held: ";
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

/** What follows for a reported task with no one having to act: it is done, its next gate cannot be held, or it can again. */
export function advanceGates(state: State, task: Task, at: number): Event[] {
  const work = workOf(state, task.id);
  if (!work.report) return [];
  if (task.status === "blocked") return task.blocked?.includes(CANNOT_BE_HELD) ? resume(state, task) : [];
  if (task.status !== "in-review") return [];
  const [gate] = gatesLeft(state, task);
  if (!gate) return work.branch ? [] : finish(task, at);

  const obstacle = obstacleTo(state, task, gate);
  if (obstacle) return block(state, task, `${gate}${CANNOT_BE_HELD}${obstacle}`);
  const reviewer = reviewerOf(gate);
  const misses = work.report.misses ?? 0;
  return !reviewer || misses < state.team.attempts
    ? []
    : block(state, task, `${reviewer} gave no verdict in ${misses} turns`);
}

function obstacleTo(state: State, { id }: Task, gate?: string): string | undefined {
  const check = checkOf(gate);
  const reviewer = reviewerOf(gate);
  if (check && !state.team.checks.includes(check)) return "it is not in the config";
  if (!reviewer) return undefined;
  if (workOf(state, id).authors?.includes(reviewer)) return `${reviewer} worked on it`;
  return isActive(state.team, reviewer) ? undefined : `${reviewer} is not active`;
}

/** The report was not at fault, so it stands, and the block is not counted. */
function resume(state: State, task: Task): Event[] {
  const { id } = task;
  const set = { status: "in-review", blocked: null } as const;
  if (obstacleTo(state, task, gatesLeft(state, { ...task, status: set.status })[0])) return [];
  return [
    { kind: "task-changed", id, by: BOT, set, why: "its gate can be held again" },
    changeWork(id, { raisedTo: null, blocks: (workOf(state, id).blocks ?? 1) - 1 }),
  ];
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
  const spent: Event = { kind: "task-changed", id: task.id, by: BOT, set: { attempts }, why: feedback.cause };
  if (attempts < attemptLimit(state, task.id)) return [spent, ...giveBack(task, feedback)];
  const reason = `gave up after ${counted(attempts, "attempt")}: ${feedback.cause}`;
  return [spent, changeWork(task.id, { feedback }), ...block(state, task, reason)];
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
