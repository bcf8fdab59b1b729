// Turns that people take. One stays open in the journal, with or without a run, until whoever has the lock closes it.

import { handTurns, liveTurnOf } from "../core/board/state.ts";
import type { Turn } from "../core/board/turn.ts";
import { EXIT, Failure } from "../core/protocol/failure.ts";
import { NO_SPEND } from "../core/protocol/outcome.ts";
import { cutOffTurn, dueByHand, isDelivered, isStillDue } from "../core/schedule/due-by-hand.ts";
import { placeOf } from "../core/schedule/place.ts";
import type { RunPlan } from "../core/schedule/situation.ts";
import { appendTranscript } from "../providers/output/transcript.ts";
import { agentsInSession } from "../store/lock/sessions.ts";
import { closeTurn } from "./close-turn.ts";
import type { Context } from "./context.ts";
import { emptyResult } from "./conversation.ts";
import { readyBranches } from "./folders/goal-branch.ts";
import { forgetFolder } from "./folders/work-folder.ts";
import { transcriptPath } from "./launch.ts";
import type { Begun } from "./lifecycle.ts";
import { beginTurn, mayBeReadingOnly, prepareTurn } from "./lifecycle.ts";

export type HandMode = NonNullable<Turn["byHand"]>;

/** A turn by hand has no share of a run's budget. */
const NO_SHARE = { tokens: 0 };

/**
 * Begins the turn by hand that the agent is due. Returns undefined if none is due, or that turn is already open.
 * `projectInUse` says whether the run has a turn or a check in the project's folder.
 */
export async function beginByHand(
  context: Context,
  { agent, mode, plan, projectInUse }: { agent: string; mode: HandMode; plan: RunPlan; projectInUse: boolean },
): Promise<Begun | undefined> {
  await context.store.refresh();
  context.store.fold();
  const open = liveTurnOf(context.state, agent);
  if (open && !open.byHand)
    throw new Failure(`${agent} is in a turn now. End that one first with: rounds stop ${agent}`);
  if (open) {
    const goesOn =
      open.byHand === "session" ? isInSession(context, open) : mode === "commands" && isStillDue(context.state, open);
    if (goesOn) return undefined;
    await closeByHand(context, open, "another turn was begun");
  }
  const { state } = context;
  const due = (mode === "session" && cutOffTurn(state, agent)) || dueByHand(state, agent, plan.scope);
  if (!due) return undefined;
  const place = due.task ? placeOf(state, due.task, plan) : "in-place";
  if (due.kind === "execute" && place === "in-place" && projectInUse) {
    throw new Failure(
      `The live run is using the project's folder, so ${agent}'s changes would count as another task's. Change no file, and try again when that turn or check has ended.`,
      EXIT.waiting,
    );
  }
  if (due.task) await readyBranches(context, due.task, plan, false);
  return beginTurn(context, { owed: due, place, share: NO_SHARE }, mode);
}

/** Makes the folder ready. If that fails, the turn counts for nothing. */
export async function prepareByHand(context: Context, begun: Begun, signal: AbortSignal): Promise<void> {
  const { id } = begun.turn;
  try {
    const { prompt } = await prepareTurn(context, begun, signal);
    appendTranscript(transcriptPath(context.workspace, id), [{ kind: "prompt", text: prompt }], (text) => text);
  } catch (error) {
    context.store.commit([{ kind: "turn-abandoned", id }]);
    throw error;
  }
}

/** The open turns that are over: handed in, left by their session, or on a task that was cancelled. */
export function handTurnsOver(context: Context): Turn[] {
  const { state } = context.store.preview();
  return handTurns(state).filter((turn) => {
    // A session may go on editing after its `turn-end`, just as a headless process may.
    if (turn.byHand === "session") return !isInSession(context, turn);
    return turn.handedIn || state.tasks.get(turn.task ?? "")?.status === "cancelled";
  });
}

/**
 * The turns by hand that a starting run also closes: those that may only have read a briefing, and those that have
 * reported.
 */
export const handTurnsOvertaken = ({ state }: Context): Turn[] =>
  handTurns(state).filter(
    (turn) => turn.byHand === "commands" && (mayBeReadingOnly(state, turn) || isDelivered(state, turn)),
  );

/** Collects a turn's work and records its end. `why` is told to the next turn if this one left its work unfinished. */
export async function closeByHand(context: Context, { id }: Turn, why: string): Promise<void> {
  // Its messages are not deferred, so fold them first and judge the turn by their effects.
  context.store.fold();
  const { state } = context;
  const turn = state.turns.get(id);
  if (!turn || turn.end) return;
  const finished = !!turn.handedIn || isDelivered(state, turn);
  if (!finished && turn.place === "in-place" && (turn.kind !== "execute" || mayBeReadingOnly(state, turn))) {
    context.store.commit([{ kind: "turn-abandoned", id }]);
    return forgetFolder(context.workspace, id);
  }
  const result = emptyResult({ kind: finished ? "exited" : "interrupted" }, { ...NO_SPEND, turns: 1, unpriced: 1 });
  await closeTurn(context, turn, result, why);
}

export async function closeHandTurnsOver(context: Context): Promise<void> {
  for (const turn of handTurnsOver(context)) await closeByHand(context, turn, ENDED_BY_USER);
}

export const ENDED_BY_USER = "the user left it unfinished";

const isInSession = ({ workspace }: Context, { agent }: Turn): boolean => agentsInSession(workspace).includes(agent);
