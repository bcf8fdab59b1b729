import { addSpend, type Denial, NO_SPEND } from "../protocol/outcome.ts";
import type { EventOf, TurnResult } from "./event.ts";
import { accountForModel, noteModelWorks } from "./evolve-provider.ts";
import { markRead } from "./mail.ts";
import { including, patchWork } from "./patch.ts";
import { isOpen, type State, workOf } from "./state.ts";
import type { Turn, TurnEnd } from "./turn.ts";

const ROUNDS_OF_SPEND_KEPT = 50;
export const DENIALS_KEPT = 10;

export function applyTurnStart(state: State, { turn, pinned, woken }: EventOf<"turn-started">): void {
  const { agent, kind, task } = turn;
  state.turns.set(turn.id, turn);
  state.taken = [...state.taken, { agent, kind, task }];
  state.queue = [...state.queue, ...pinned];
  if (woken) for (const [id, assignee] of state.asleep) if (assignee === agent) state.asleep.delete(id);
  // Reading a briefing does not make an agent an author, so a turn by hand counts only once it has ended.
  if (task && kind === "execute" && !turn.byHand) addAuthor(state, task, agent);
}

export function applyHandIn(state: State, id: string): void {
  const turn = state.turns.get(id);
  if (turn) state.turns.set(id, { ...turn, handedIn: true });
}

export function applyAbandon(state: State, id: string): void {
  const turn = state.turns.get(id);
  if (!turn) return;
  state.turns.delete(id);
  giveBackSlot(state, turn);
  // No snapshot covered this turn, so it is no longer known that the task changed nothing.
  if (turn.task && workOf(state, turn.task).changed === false) patchWork(state, turn.task, { changed: null });
}

const addAuthor = (state: State, task: string, agent: string): void =>
  patchWork(state, task, { authors: including(workOf(state, task).authors, agent) });

/** Lets the scheduler start this turn again in the same phase. */
function giveBackSlot(state: State, { agent, task }: Turn): void {
  state.taken = state.taken.filter((taken) => taken.agent !== agent || taken.task !== task);
}

export function applyTurnEnd(state: State, { id, end, result, idle }: EventOf<"turn-ended">): void {
  const turn = state.turns.get(id);
  if (!turn) return;
  state.turns.set(id, { ...turn, end });
  account(state, turn, end, result);
  accountForModel(state, turn, end);
  if (turn.task && turn.kind === "execute") {
    addAuthor(state, turn.task, turn.agent);
    recordWork(state, turn.task, end);
  }

  const subject = turn.task ?? turn.agent;
  if (result !== "finished") {
    if (end.cutOff) state.cutOff.set(subject, end.cutOff);
    if (result === "cut-off") giveBackSlot(state, turn);
    return;
  }
  // If the turn's messages make progress, folding them wakes the task again.
  if (turn.task && (idle ?? wasIdle(state, turn, end))) state.asleep.set(turn.task, turn.agent);
  state.cutOff.delete(subject);
  noteModelWorks(state, turn);
  markRead(state, turn.agent, turn.shown);
  for (const task of turn.offered) {
    patchWork(state, task, { passedOver: including(workOf(state, task).passedOver, turn.agent) });
  }
}

/** What a line without `idle` meant when it was written. Never change this: today's rule is in `after-turn.ts`. */
function wasIdle(state: State, { kind, task = "", agent, byHand }: Turn, end: TurnEnd): boolean {
  const changed = state.cutOff.has(task) ? workOf(state, task).changed : end.changed;
  return kind === "execute" && state.tasks.get(task)?.assignee === agent && (!byHand || !!state.run) && !changed;
}

function account(state: State, turn: Turn, end: TurnEnd, result: TurnResult): void {
  const { spend, at } = end;
  const record = state.agents.get(turn.agent);

  const failures =
    result === "finished" ? 0 : (record?.failures ?? 0) + (result === "failed" && turn.kind === "plan" ? 1 : 0);
  const stillMatters = ({ task = "", rule }: Denial): boolean =>
    isOpen(state, task) && !end.denied.some((denial) => denial.rule === rule);
  const denied = [...end.denied, ...(record?.denied ?? []).filter(stillMatters)].slice(0, DENIALS_KEPT);
  state.agents.set(turn.agent, { spend: addSpend(record?.spend ?? NO_SPEND, spend), lastAt: at, failures, denied });

  state.spendByRound.set(turn.round, addSpend(state.spendByRound.get(turn.round) ?? NO_SPEND, spend));
  const [oldest] = state.spendByRound.keys();
  if (oldest && state.spendByRound.size > ROUNDS_OF_SPEND_KEPT) state.spendByRound.delete(oldest);

  if (turn.task) patchWork(state, turn.task, { spend: addSpend(workOf(state, turn.task).spend ?? NO_SPEND, spend) });
  if (!state.run) return;
  const turns = state.run.round.turns + (result === "cut-off" ? 0 : 1);
  state.run = { ...state.run, spend: addSpend(state.run.spend, spend), round: { ...state.run.round, turns } };
}

function recordWork(state: State, task: string, { changed, mayHaveChanged, span }: TurnEnd): void {
  const work = workOf(state, task);
  patchWork(state, task, {
    changed: changed || !!work.changed,
    mayHaveChanged,
    spans: span && [...(work.spans ?? []), span],
  });
}
