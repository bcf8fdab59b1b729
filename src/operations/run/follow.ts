import { setTimeout as sleep } from "node:timers/promises";
import type { Commit } from "../../board/event.ts";
import { evolveCommit } from "../../board/evolve.ts";
import type { State } from "../../board/state.ts";
import type { Snapshot } from "../../workspace/journal/cache.ts";
import { readJournal } from "../../workspace/journal/journal.ts";
import { liveRun } from "../../workspace/lock/lock.ts";
import { JOURNAL, type Workspace } from "../../workspace/workspace.ts";

const LOOK_EVERY_MS = 200;

/** Moves a snapshot along with the journal until no run is live. Passes on each commit, and yields after each look. */
export async function* followRun(
  workspace: Workspace,
  snapshot: Snapshot,
  hear: (commit: Commit, state: State) => void,
): AsyncGenerator<State> {
  for (;;) {
    const live = liveRun(workspace);
    for (const [commit, after] of readJournal(workspace.path(JOURNAL), snapshot.position)) {
      evolveCommit(snapshot.state, commit);
      snapshot.position = after;
      hear(commit, snapshot.state);
    }
    yield snapshot.state;
    if (!live) return;
    await sleep(LOOK_EVERY_MS);
  }
}
