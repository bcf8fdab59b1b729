import { setTimeout as sleep } from "node:timers/promises";
import type { Commit } from "../../core/board/event.ts";
import { evolveCommit } from "../../core/board/evolve.ts";
import type { State } from "../../core/board/state.ts";
import type { Snapshot } from "../../store/journal/cache.ts";
import { readJournal } from "../../store/journal/journal.ts";
import { liveRun } from "../../store/lock/lock.ts";
import { JOURNAL, type Workspace } from "../../store/workspace.ts";

const POLL_MS = 200;

/** Tails the journal into a snapshot until no run is live. Passes on each commit, and yields after each poll. */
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
    await sleep(POLL_MS);
  }
}
