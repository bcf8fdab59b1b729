import { type State, workOf } from "../board/state.ts";
import { type Repo, resolveRef } from "../git/repo.ts";
import { spansDiff } from "../git/snapshot.ts";
import { branchDiff } from "../git/worktree.ts";

/** One task's change alone: that of its turns in place, then that of its branch. Empty without git. */
export async function taskDiff(repo: Repo | undefined, state: State, id: string): Promise<string> {
  if (!repo) return "";
  const { spans = [], branch } = workOf(state, id);
  const { commit, status } = state.tasks.get(id) ?? {};
  const inPlace = await spansDiff(repo, spans);
  if (commit && status === "done") return inPlace + (await branchDiff(repo, `${commit}^`, commit));
  return branch && (await resolveRef(repo, branch.name))
    ? inPlace + (await branchDiff(repo, branch.goal, branch.name))
    : inPlace;
}
