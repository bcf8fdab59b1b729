import { type State, workOf } from "../board/state.ts";
import { type CleanUp, cleanUp } from "../git/clean-up.ts";
import { unlandedGoals } from "../git/land-goal.ts";
import type { Repo } from "../git/repo.ts";
import { isFinished } from "../protocol/task.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { removeSpentScratch } from "./sites/scratch.ts";

/** Removes the folders and branches that no open task needs and that hold nothing of their own. The caller has the lock. */
export async function tidy(workspace: Workspace, repo: Repo | undefined, state: State): Promise<CleanUp> {
  removeSpentScratch(workspace, state);
  if (!repo) return { removed: [], kept: [] };
  const inUse = [...state.tasks.values()].flatMap(({ id, status }) => {
    const { branch } = workOf(state, id);
    return branch && !isFinished(status) ? [branch.name, branch.goal] : [];
  });
  const waiting = await unlandedGoals(repo);
  // A worktree that has been set up is worth keeping for as long as more work may follow.
  return cleanUp(repo, { keep: [...inUse, ...waiting], keepWorktrees: inUse.length + waiting.length > 0 });
}
