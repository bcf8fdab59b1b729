import type { Commit } from "../../core/board/event.ts";
import { evolveCommit } from "../../core/board/evolve.ts";
import { emptyState, type State } from "../../core/board/state.ts";
import { isReplica, JOURNAL, type Workspace } from "../workspace.ts";
import { type Cached, NO_CACHE, openCache, refreshCache, type Snapshot } from "./cache.ts";
import { readJournal, START } from "./journal.ts";
import { readReplicaState } from "./replica-state.ts";

/** The writer keeps the cache fresh. A reader rewrites it only if it is this far behind, or missing. */
const READER_SLACK = 32 * 1024;

export const beginning = (): Cached => ({
  state: emptyState(),
  position: START,
  mark: NO_CACHE,
});

/** The current state: the cache, and the commits since. */
export function loadState(workspace: Workspace): Cached {
  if (isReplica(workspace.root)) return readReplicaState(workspace);
  const snapshot = openCache(workspace, "cache") ?? beginning();
  catchUp(workspace, snapshot);
  return { ...snapshot, mark: refreshCache(workspace, "cache", snapshot, snapshot.mark, READER_SLACK) };
}

/** Brings a snapshot up to the end of the journal, or to the start of a round. */
export function catchUp(workspace: Workspace, snapshot: Snapshot, round = Number.POSITIVE_INFINITY): void {
  if (snapshot.state.round >= round) return;
  for (const [commit, position] of readJournal(workspace.path(JOURNAL), snapshot.position)) {
    evolveCommit(snapshot.state, commit);
    snapshot.position = position;
    if (snapshot.state.round >= round) return;
  }
}

/** Every commit from the first, with the state before it. That state changes as the replay goes on. */
export function* replay(workspace: Workspace, state: State = emptyState()): Generator<[Commit, State]> {
  for (const [commit] of readJournal(workspace.path(JOURNAL))) {
    yield [commit, state];
    evolveCommit(state, commit);
  }
}
