import type { Commit } from "../board/event.ts";
import { evolveCommit } from "../board/evolve.ts";
import { emptyState, type State } from "../board/state.ts";
import { readCache, type Snapshot, writeCache } from "./cache.ts";
import { readJournal, START } from "./journal.ts";
import { JOURNAL, type Workspace } from "./workspace.ts";

/** Replaying this much journal takes about as long as reading a cache. */
export const CACHE_AFTER_BYTES = 32 * 1024;

/** The current state: the cache, and the commits since. `cachedAt` is the offset that the cache now stands at. */
export function loadState(workspace: Workspace): Snapshot & { cachedAt: number } {
  const snapshot = readCache(workspace) ?? { state: emptyState(), position: START };
  const cachedAt = snapshot.position.offset;
  catchUp(workspace, snapshot);
  if (snapshot.position.offset - cachedAt <= CACHE_AFTER_BYTES) return { ...snapshot, cachedAt };
  writeCache(workspace, snapshot);
  return { ...snapshot, cachedAt: snapshot.position.offset };
}

/** Brings a snapshot up to the end of the journal. */
export function catchUp(workspace: Workspace, snapshot: Snapshot): void {
  for (const [commit, position] of readJournal(workspace.path(JOURNAL), snapshot.position)) {
    evolveCommit(snapshot.state, commit);
    snapshot.position = position;
  }
}

/** Every commit from the first, with the state before it. That state changes as the replay goes on. */
export function* replay(workspace: Workspace, state: State = emptyState()): Generator<[Commit, State]> {
  for (const [commit] of readJournal(workspace.path(JOURNAL))) {
    yield [commit, state];
    evolveCommit(state, commit);
  }
}
