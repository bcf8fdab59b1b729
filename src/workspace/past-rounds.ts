import { fork, type State } from "../board/state.ts";
import { Failure } from "../protocol/failure.ts";
import { type Cached, openCache, refreshCache } from "./cache.ts";
import { beginning, catchUp, loadState } from "./history.ts";
import type { Workspace } from "./workspace.ts";

/** The states at the start and at the end of a round: the one given, or the last that changed the board. */
export function acrossRound(workspace: Workspace, asked?: number): { round: number; before: State; after: State } {
  const { state: now } = loadState(workspace);
  if (asked !== undefined && asked > now.round)
    throw new Failure(`There is no round ${asked} yet. This is round ${now.round}.`);
  const round = asked ?? now.updatedInRound;

  const snapshot = asked === undefined ? keepRoundStart(workspace, now) : startOf(workspace, round);
  if (round === now.round) return { round, before: snapshot.state, after: now };
  const before = fork(snapshot.state);
  catchUp(workspace, snapshot, round + 1);
  return { round, before, after: snapshot.state };
}

/** The start of the last round that changed the board. It only moves forward, so no commit is replayed for it twice. */
export function keepRoundStart(workspace: Workspace, now: State): Cached {
  const snapshot = startOf(workspace, now.updatedInRound);
  refreshCache(workspace, "round-start", snapshot, snapshot.mark);
  return snapshot;
}

function startOf(workspace: Workspace, round: number): Cached {
  const kept = openCache(workspace, "round-start");
  const snapshot = kept && kept.state.round <= round ? kept : beginning();
  catchUp(workspace, snapshot, round);
  return snapshot;
}
