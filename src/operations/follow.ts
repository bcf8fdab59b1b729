import type { Commit } from "../board/event.ts";
import { evolveCommit } from "../board/evolve.ts";
import type { State } from "../board/state.ts";
import { loadState } from "../workspace/history.ts";
import { readJournal } from "../workspace/journal.ts";
import { liveRun } from "../workspace/lock.ts";
import { JOURNAL, type Workspace } from "../workspace/workspace.ts";

const LOOK_EVERY_MS = 100;

/** Passes on each new commit until no run is live, or `enough` holds. Gives the state at that point. */
export async function followRun(
  workspace: Workspace,
  hear: (commit: Commit, state: State) => void,
  enough?: (state: State) => boolean,
): Promise<State> {
  let { state, position } = loadState(workspace);
  for (;;) {
    const live = liveRun(workspace);
    for (const [commit, after] of readJournal(workspace.path(JOURNAL), position)) {
      evolveCommit(state, commit);
      position = after;
      hear(commit, state);
    }
    if (!live || enough?.(state)) return state;
    await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
  }
}
