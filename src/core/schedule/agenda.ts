import { nextGate } from "../board/gates.ts";
import { groupBy } from "../board/group-by.ts";
import { wakingMail } from "../board/mail.ts";
import { type Mail, type State, workOf } from "../board/state.ts";
import { isActive, RECRUITER, staffOf } from "../board/team.ts";
import { MAX_IN_PROGRESS, type Waits, waitsIn } from "../board/waits.ts";
import { reviewerOf, reviewersIn } from "../protocol/gate.ts";
import { BOT } from "../protocol/message/message.ts";
import { idNumber, PRIORITIES, type Task } from "../protocol/task.ts";
import { mailSince, tasksInScope } from "./scope.ts";
import type { DueTurn } from "./situation.ts";

const OFFERED_AT_ONCE = 12;

/** Who is due a turn and why, ignoring who is busy or paused. */
export interface Agenda {
  open: Task[];
  waits: Waits;
  /** By name. */
  plans: DueTurn[];
  /** Execute and review turns, by priority and then id. */
  work: DueTurn[];
  /** Ready tasks that wait for their assignee to be woken. */
  sleeping: Task[];
}

export function agendaOf(state: State, scope: string[] = []): Agenda {
  const waits = waitsIn(state);
  const open = tasksInScope(state, waits, scope).sort(byUrgency);
  const mail = wakingMail(state, mailSince(state, scope));
  const ready = open.filter(waits.isReady);
  const inProgress = groupBy(ready, (task) => (task.status === "in-progress" ? [task.assignee] : []));
  const hasRoom = (agent: string): boolean => (inProgress.get(agent)?.length ?? 0) < MAX_IN_PROGRESS;
  const isReady = new Set(ready);

  const work: DueTurn[] = [];
  const sleeping: Task[] = [];
  for (const task of open) {
    const reviewer = reviewerOf(nextGate(state, task));
    const agent = reviewer ?? task.assignee;
    const woken = mail.has(agent);
    const owe = (kind: DueTurn["kind"], reason: string) =>
      work.push({ agent, task: task.id, woken, offered: [], kind, reason });
    if (reviewer) {
      if (!waits.of(task)) owe("review", `${task.id} waits for its review`);
    } else if (isReady.has(task) && agent !== RECRUITER && isActive(state.team, agent)) {
      if (state.asleep.has(task.id) && !woken) sleeping.push(task);
      else if (task.status === "in-progress" || hasRoom(agent)) owe("execute", executeReason(state, task));
    }
  }

  const busy = new Set(work.map((owed) => owed.agent));
  const unassigned = ready.filter((task) => !task.assignee);
  const plans = state.team.members.flatMap(({ name }): DueTurn[] => {
    if (busy.has(name) || !isActive(state.team, name)) return [];
    const mayClaim = name === RECRUITER ? staffOf(state.team).length === 0 : hasRoom(name);
    const offered = mayClaim ? claimable(state, name, unassigned) : [];
    const waking = mail.get(name);
    if (!waking && offered.length === 0) return [];
    const offer = name === RECRUITER ? "there is no team yet" : `could claim ${offered[0]}`;
    return [{ agent: name, kind: "plan", reason: waking ? mailReason(waking) : offer, woken: !!waking, offered }];
  });
  return { open, waits, plans, work, sleeping };
}

export const byUrgency = (a: Task, b: Task): number =>
  PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority) || idNumber(a.id) - idNumber(b.id);

function claimable(state: State, agent: string, unassigned: Task[]): string[] {
  const ids: string[] = [];
  for (const { id, gates } of unassigned) {
    const { passedOver, root } = workOf(state, id);
    // Do not offer a task to the goal's reviewer, since writing any part of a goal rules out reviewing it.
    const ofGoal = root ? [...(state.team.goalGates ?? []), ...(state.tasks.get(root)?.gates ?? [])] : [];
    if (passedOver?.includes(agent) || reviewersIn([...(gates ?? []), ...ofGoal]).includes(agent)) continue;
    if (ids.push(id) === OFFERED_AT_ONCE) break;
  }
  return ids;
}

function executeReason(state: State, { id, status }: Task): string {
  const { feedback } = workOf(state, id);
  if (state.cutOff.has(id)) return `its last turn on ${id} was cut off`;
  if (feedback) return `${id} came back: ${feedback.cause}`;
  return `${id} is ${status === "pending" ? "ready" : "in progress"}`;
}

const mailReason = ({ from }: Mail): string => (from === BOT ? "has a notice from the bot" : `has mail from ${from}`);
