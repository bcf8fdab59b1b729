import { statSync } from "node:fs";
import { fork, type State } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { JOURNAL, refuseReplica, type Workspace } from "../workspace.ts";
import { type Cached, openCache, writeCache } from "./cache.ts";
import { beginning, catchUp, loadState } from "./history.ts";

/** Replaying this much of the journal is faster than reading a second cache. */
const SHORT_BYTES = 64 * 1024;

/** The states at the start and at the end of a round: the one given, or the last that changed the board. */
export function acrossRound(workspace: Workspace, asked?: number): { round: number; before: State; after: State } {
  refuseReplica(workspace);
  const kept = openCache(workspace, "round-start");
  const isNear = kept && statSync(workspace.path(JOURNAL)).size - kept.position.offset < SHORT_BYTES;
  const now = isNear ? replayed(workspace, kept) : loadState(workspace).state;
  if (asked !== undefined && asked > now.round)
    throw new Failure(`There is no round ${asked} yet. This is round ${now.round}.`);
  const round = asked ?? now.updatedInRound;

  const start = startOf(workspace, round, kept);
  if (asked === undefined) keep(workspace, start);
  return { round, before: start.state, after: round === now.round ? now : replayed(workspace, start, round + 1) };
}

/** Keeps the start of the last round that changed the board, so that `diff` has little to replay. */
export function keepRoundStart(workspace: Workspace, now: State): void {
  keep(workspace, startOf(workspace, now.updatedInRound, openCache(workspace, "round-start")));
}

function keep(workspace: Workspace, start: Cached): void {
  if (start.position.offset - start.mark.offset > SHORT_BYTES / 2) writeCache(workspace, start, "round-start");
}

function startOf(workspace: Workspace, round: number, kept?: Cached): Cached {
  const snapshot = kept && kept.state.round <= round ? kept : beginning();
  catchUp(workspace, snapshot, round);
  return snapshot;
}

/** It shares its unchanged tasks with the state that it comes from, which makes the two quick to compare. */
function replayed(workspace: Workspace, from: Cached, round?: number): State {
  const snapshot = { ...from, state: fork(from.state) };
  catchUp(workspace, snapshot, round);
  return snapshot.state;
}
