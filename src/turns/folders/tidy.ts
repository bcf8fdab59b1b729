import type { State } from "../../core/board/state.ts";
import { staffOf } from "../../core/board/team.ts";
import type { Workspace } from "../../store/workspace.ts";
import { hasBranches } from "../../system/git/branches.ts";
import { type CleanUp, cleanUp } from "../../system/git/clean-up.ts";
import { moveSnapshotsOutOfRefs, pruneSnapshots } from "../../system/git/kept-snapshots.ts";
import { unlandedGoals } from "../../system/git/land-goal.ts";
import type { Repo } from "../../system/git/repo.ts";
import { openBranches } from "./goal-branch.ts";
import { removeSpentScratch } from "./scratch.ts";
import { removeThrowaways } from "./throwaway.ts";

/** Removes the folders and branches that no open task needs and that hold no unsaved work. The caller has the lock. */
export async function tidy(workspace: Workspace, repo: Repo | undefined, state: State): Promise<CleanUp> {
  removeSpentScratch(workspace, state);
  if (repo) await tidySnapshots(repo, state);
  if (repo) await removeThrowaways(repo);
  if (!repo || !hasBranches(repo)) return { removed: [], kept: [] };
  const inUse = openBranches(state).flatMap(({ name, goal }) => [name, goal]);
  const waiting = await unlandedGoals(repo);
  // A worktree that has been set up is worth keeping for as long as more work may follow.
  const worktrees = inUse.length + waiting.length > 0 ? [...staffOf(state.team), "_checks-1"] : [];
  return cleanUp(repo, { keep: [...inUse, ...waiting, ...worktrees] });
}

async function tidySnapshots(repo: Repo, state: State): Promise<void> {
  const spans = [...state.work.values()].flatMap((work) => work.spans ?? []);
  await moveSnapshotsOutOfRefs(repo);
  await pruneSnapshots(
    repo,
    spans.flatMap(({ before, after }) => [before, after]),
  );
}
