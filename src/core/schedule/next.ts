import { hasFailedAlike } from "../board/crashes.ts";
import { awaitsDelivery, nextGate } from "../board/gates.ts";
import type { NamedPause } from "../board/pause.ts";
import { liveTurns, type State } from "../board/state.ts";
import { isJudgedBy } from "../protocol/gate.ts";
import type { Task } from "../protocol/task.ts";
import { type Agenda, agendaOf } from "./agenda.ts";
import { absenceOf, awaitedTurns, collisions, notTaken } from "./availability.ts";
import { limitReached, shareOf } from "./budget.ts";
import { chooseModel, reasonToGiveUp } from "./paused.ts";
import { placeOf } from "./place.ts";
import type { DueTurn, Situation, Step, Stop } from "./situation.ts";

const WAIT: Step = { kind: "wait" };
const FOLD: Step = { kind: "fold" };

/** The scheduler: returns the engine's next step. */
export function next(situation: Situation): Step {
  const { state, plan, unfolded } = situation;
  const busy = isBusy(situation);
  if (busy && plan.parallel === 1) return WAIT;
  if (plan.onlyPhase !== undefined && state.phase !== plan.onlyPhase) return busy ? WAIT : stop({ kind: "as-asked" });

  // With parallel turns, fold a finished turn's messages without waiting for slower ones.
  const closedTurn = state.turns.size > liveTurns(state).length;
  if (plan.parallel > 1 && closedTurn && state.phase !== 2) return FOLD;

  const agenda = agendaOf(situation.preview, plan.scope);
  const gate = gateStep(situation, agenda);
  if (gate) return gate;
  switch (state.phase) {
    case 1:
      return openRound(situation, agenda);
    case 2:
      return agentPhase(situation, agenda.plans);
    case 3:
      return { kind: "bot-phase" };
    case 4:
      return agentPhase(situation, agenda.work);
    case 5:
      return unfolded ? FOLD : busy && plan.onlyPhase ? WAIT : { kind: "bot-phase" };
  }
}

/** Whether the bot has a check to run for this task, or its branch to land. */
export function needsBot(state: State, task: Task): boolean {
  if (task.status !== "in-review") return false;
  const gate = nextGate(state, task);
  return gate ? isJudgedBy(gate, "bot") : awaitsDelivery(state, task);
}

/** Checks run straight after the turn that reported, before anyone else edits, so the bot folds early for them. */
function gateStep(situation: Situation, { open }: Agenda): Step | undefined {
  const { preview, gating, plan, unfolded } = situation;
  if (gating.size >= plan.parallelChecks) return undefined;
  const collides = collisions(situation);
  const task = open.find((task) => needsBot(preview, task) && !collides({ task: task.id }));
  return task && (unfolded ? FOLD : { kind: "gate", task: task.id });
}

function openRound(situation: Situation, agenda: Agenda): Step {
  const { state, plan, unfolded } = situation;
  const owed = [...agenda.plans, ...agenda.work];
  const present = owed.filter((turn) => !absenceOf(situation, turn));
  const collides = collisions(situation);
  const lastRoundRun = plan.lastRound !== undefined && state.round > plan.lastRound;
  const limit = limitReached(situation);
  const canStart = !lastRoundRun && !limit && hasSlot(situation) && present.some((turn) => !collides(turn));
  if (canStart) return { kind: "bot-phase" };

  const sleeping = agenda.sleeping.filter(({ assignee }) => !situation.away.has(assignee)).map(({ id }) => id);
  // A sleeping task may be waiting for an agent that is paused or stopped, which must not cost it an attempt.
  const othersCanRun = owed.some((turn) => !["manual", "failing"].includes(absenceOf(situation, turn)?.kind ?? ""));
  const retry = !lastRoundRun && !isBusy(situation) && !othersCanRun && sleeping.length > 0;
  if (plan.onlyPhase && !retry) return { kind: "bot-phase" };
  if (unfolded) return FOLD;
  if (isBusy(situation)) return waitFor(situation, owed);
  if (lastRoundRun) return stop({ kind: "as-asked" });
  if (retry) return { kind: "retry", tasks: sleeping };
  if (limit && present.length > 0) return stop({ kind: "limit", reason: limit });

  const wait = waitFor(situation, owed);
  const reason = limit ?? reasonToGiveUp(situation, pausesOf(situation, owed));
  if (wait.until !== undefined) return reason ? stop({ kind: "limit", reason }) : wait;
  const asking = plan.scope.length === 0 && state.requests.size > 0;
  return stop({ kind: agenda.open.length > 0 || owed.length > 0 || asking ? "waiting" : "finished" });
}

function agentPhase(situation: Situation, owed: DueTurn[]): Step {
  const { state, preview, plan, unfolded } = situation;
  if (awaitedTurns(situation).some((turn) => turn.kind === "plan")) return WAIT;

  // A task that the bot has not yet given its id waits for the next round.
  const left = notTaken(preview, owed).filter(({ task }) => !task || state.tasks.has(task));
  const collides = collisions(situation);
  const canStart = (turn: DueTurn): boolean => !absenceOf(situation, turn) && !collides(turn);
  // If the provider was blamed for a failure, try another task first. If that succeeds, the provider was not at fault.
  const turn = left.find((turn) => !hasFailedAlike(preview, turn) && canStart(turn)) ?? left.find(canStart);
  if (!turn) {
    if (!plan.onlyPhase) return { kind: "advance" };
    return isBusy(situation) ? WAIT : left.length > 0 ? stop({ kind: "waiting" }) : { kind: "advance" };
  }

  const limit = limitReached(situation);
  if (limit && !isBusy(situation)) return unfolded ? FOLD : stop({ kind: "limit", reason: limit });
  const share = shareOf(state, situation);
  if (limit || !share || !hasSlot(situation)) return WAIT;
  const place = turn.task ? placeOf(preview, turn.task, plan) : "in-place";
  return { kind: "turn", owed: turn, place, share, using: chooseModel(situation, turn).using };
}

/** Wakes by itself when the first paused provider that has work is due back. */
function waitFor(situation: Situation, owed: DueTurn[]): Extract<Step, { kind: "wait" }> {
  const resets = pausesOf(situation, owed).map(({ until }) => until);
  if (resets.length === 0) return { kind: "wait" };
  const { until = Number.POSITIVE_INFINITY } = situation.plan.limits;
  return { kind: "wait", until: Math.min(until > situation.now ? until : Number.POSITIVE_INFINITY, ...resets) };
}

const pausesOf = (situation: Situation, owed: DueTurn[]): NamedPause[] =>
  owed
    .map((turn) => absenceOf(situation, turn))
    .flatMap((absence) => (absence?.kind === "paused" ? absence.pauses : []));
const isBusy = (situation: Situation): boolean => situation.gating.size > 0 || awaitedTurns(situation).length > 0;
const hasSlot = (situation: Situation): boolean => awaitedTurns(situation).length < situation.plan.parallel;
const stop = (reason: Stop): Step => ({ kind: "stop", stop: reason });
