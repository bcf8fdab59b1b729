import type { Evidence } from "../proof/evidence.ts";
import { proofOf } from "../proof/proof.ts";
import type { Gate } from "../protocol/gate.ts";
import { checkGate, checksIn, parseGates } from "../protocol/gate.ts";
import { BOT, USER } from "../protocol/message/message.ts";
import type { Task } from "../protocol/task.ts";
import type { BlockReason } from "./block-reason.ts";
import { describeBlock } from "./block-reason.ts";
import { alert, confirm, type Event } from "./event.ts";
import { changedAnything, evidenceOf } from "./evidence.ts";
import { authorsOf, changedParts, isGoal, takesDefaultGates } from "./parts.ts";
import { including } from "./patch.ts";
import { type State, workOf } from "./state.ts";
import { isActive, superiorOf } from "./team.ts";
import type { Feedback } from "./work.ts";

export const day = (at: number): string => new Date(at).toISOString().slice(0, 10);

/** The name of the check that the bot detects where the config has no `checks`. */
export const DETECTED_CHECK = "test";

/** A task's gates in order: the config's, its own and then a goal's, less those that the user waived. */
export function gatesOf(state: State, task: Task): Gate[] {
  const { id } = task;
  const { report, waived = [], keptGates } = workOf(state, id);
  const changed = !report || changedAnything(state, id);
  const goals = isGoal(state, id) && changed ? including(keptGates?.goalGates, ...(state.team.goalGates ?? [])) : [];
  const all = including(defaultGates(state, task, changed), ...(task.gates ?? []), ...goals);
  return parseGates(all.filter((name) => !waived.includes(name)));
}

/**
 * The config's gates that apply: all if the task changed files, and only the checks for a goal or a possible change.
 */
function defaultGates(state: State, task: Task, changed: boolean): string[] {
  const { id } = task;
  const { report, keptGates, mayHaveChanged } = workOf(state, id);
  if (!takesDefaultGates(state, task)) return [];
  const configured = including(keptGates?.gates, ...state.team.gates);
  const judged = isGoal(state, id) && report ? [id, ...changedParts(state, id).map((part) => part.id)] : [id];
  const detects = judged.some((each) => workOf(state, each).baseline?.detects);
  const gates = detects ? including([checkGate(DETECTED_CHECK).name], ...configured) : configured;
  if (report?.changed !== false) return gates;
  // Skip the checks for an unchanged goal that the bot closes, since the bot cannot give an `already_failing` reason.
  const isChecked = mayHaveChanged || (isGoal(state, id) && (changed || task.assignee !== BOT));
  return isChecked ? checksIn(parseGates(gates)).map((check) => checkGate(check).name) : [];
}

/** The gates that a reported task has yet to pass. */
export function gatesLeft(state: State, task: Task): Gate[] {
  const { report } = workOf(state, task.id);
  if (task.status !== "in-review" || !report) return [];
  return gatesOf(state, task).filter(({ name }) => !report.passed.includes(name));
}

export const nextGate = (state: State, task: Task): Gate | undefined => gatesLeft(state, task)[0];

/** The automatic next step for a reported task: finish it, block it on an unavailable gate, or unblock it. */
export function advanceGates(state: State, task: Task, at: number): Event[] {
  const work = workOf(state, task.id);
  if (!work.report) return [];
  if (task.status === "blocked") return work.blockReason?.kind === "gate-unavailable" ? resume(state, task) : [];
  if (task.status !== "in-review") return [];
  const gate = nextGate(state, task);
  if (!gate) return awaitsDelivery(state, task) ? [] : finish(state, task, at);

  const obstacle = obstacleTo(state, task, gate);
  if (obstacle) return block(state, task, { kind: "gate-unavailable", gate: gate.name, obstacle });
  const turns = work.report.misses ?? 0;
  if (gate.kind !== "review" || turns < state.team.attempts) return [];
  return block(state, task, { kind: "no-verdict", gate: gate.name, reviewer: gate.reviewer, turns });
}

/**
 * Whether a task that has passed its gates still needs the bot: to land it, or to verify that nothing changed since a
 * verdict.
 */
export function awaitsDelivery(state: State, { id }: Task): boolean {
  const { branch, report } = workOf(state, id);
  return !!branch || (!!report?.tree && parseGates(report.passed).some(({ kind }) => kind !== "check"));
}

function obstacleTo(state: State, { id, gates }: Task, gate: Gate): string | undefined {
  switch (gate.kind) {
    case "check":
      return state.team.checks.includes(gate.check) || !gates?.includes(gate.name)
        ? undefined
        : "it is not in the config";
    case "review":
      if (authorsOf(state, id).includes(gate.reviewer)) return `${gate.reviewer} worked on it`;
      return isActive(state.team, gate.reviewer) ? undefined : `${gate.reviewer} is not active`;
    case "approval":
      return undefined;
  }
}

/** Unblocks a task whose gate is available again. Its report still stands, and the block is not counted. */
function resume(state: State, task: Task): Event[] {
  const { id } = task;
  const set = { status: "in-review", blocked: null } as const;
  const gate = nextGate(state, { ...task, status: set.status });
  if (gate && obstacleTo(state, task, gate)) return [];
  return [
    { kind: "task-changed", id, by: BOT, set, why: "its gate can be held again" },
    { kind: "block-lifted", id },
  ];
}

/** `evidence` is newer than the state's if checks have just run. */
export function finish(
  state: State,
  task: Task,
  at: number,
  latest: { commit?: string; evidence?: Evidence } = {},
): Event[] {
  const { id } = task;
  const { commit, evidence = evidenceOf(state, id) } = latest;
  const proof = proofOf(evidence.checks.length > 0 ? evidence : { ...evidence, changed: changedAnything(state, id) });
  const told = including([task.created_by], task.assignee).filter(Boolean);
  return [
    { kind: "task-changed", id, by: BOT, set: { status: "done", done: day(at), commit, proof } },
    { kind: "report-withdrawn", id },
    { kind: "feedback-cleared", id },
    ...told.map((name) => ({ ...confirm(name, `${id} is done.`), finished: id })),
  ];
}

/** Whether the task exists to make this check pass, so that a failing baseline is no excuse. */
export const mustMend = (task: Task, check: string): boolean =>
  !!task.workflow && !!task.gates?.includes(checkGate(check).name);

export const attemptLimit = (state: State, id: string): number => workOf(state, id).attemptLimit ?? state.team.attempts;

/** Returns a task to its assignee with the evidence, at the cost of an attempt. At the limit it is blocked. */
export function sendBack(state: State, task: Task, feedback: Feedback): Event[] {
  const attempts = (task.attempts ?? 0) + 1;
  const spent: Event = { kind: "task-changed", id: task.id, by: BOT, set: { attempts }, why: feedback.cause };
  if (attempts < attemptLimit(state, task.id)) return [spent, ...giveBack(task, feedback)];
  const { cause, source } = feedback;
  const gate = source?.kind === "gate" ? source.gate : undefined;
  return [
    spent,
    { kind: "feedback-given", id: task.id, feedback },
    ...block(state, task, { kind: "out-of-attempts", attempts, cause, gate }),
  ];
}

/** Returns a task to its assignee without costing an attempt. */
export function giveBack(task: Task, feedback: Feedback): Event[] {
  const { id } = task;
  const reopened: Event[] =
    task.status === "in-review" || task.status === "done"
      ? [{ kind: "task-changed", id, by: BOT, set: { status: "in-progress", done: null }, why: feedback.cause }]
      : [{ kind: "task-woken", id }];
  return [...reopened, { kind: "report-withdrawn", id }, { kind: "feedback-given", id, feedback }];
}

/** Blocks a task and escalates it: to the assignee's lead the first time, and after that to the user. */
export function block(state: State, task: Task, reason: BlockReason, by: string = BOT): Event[] {
  const { id } = task;
  const text = describeBlock(reason);
  const { blocks: earlier = 0, escalateTo = "" } = workOf(state, id);
  const blocks = earlier + 1;
  const named = escalateTo !== task.assignee && isActive(state.team, escalateTo);
  const raisedTo = blocks > 1 || by === USER ? USER : named ? escalateTo : superiorOf(state.team, task.assignee);
  return [
    { kind: "task-changed", id, by, set: { status: "blocked", blocked: text }, why: text },
    { kind: "task-blocked", id, reason, raisedTo, count: blocks },
    (raisedTo === USER ? confirm : alert)(raisedTo, `${id} is blocked: ${text}`),
  ];
}

/** Reopens a task with its attempts restored. */
export function reopen(task: Task, by: string): Event[] {
  const set = { status: "pending", blocked: null, attempts: null, done: null } as const;
  return [
    { kind: "task-changed", id: task.id, by, set },
    { kind: "task-reopened", id: task.id, byUser: by === USER },
  ];
}
