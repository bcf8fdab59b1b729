import { type State, workOf } from "../../core/board/state.ts";
import { type Repo, resolveRef } from "../../system/git/repo.ts";
import { type Span, spansDiff } from "../../system/git/snapshot.ts";
import { branchDiff } from "../../system/git/worktree.ts";

/** One task's change alone: its turns in place, what it has landed, and what is still on its branch. Empty without git. */
export async function taskDiff(repo: Repo | undefined, state: State, id: string): Promise<string> {
  if (!repo) return "";
  const { spans = [], branch, landed = [] } = workOf(state, id);
  const diffs = [await spansDiff(repo, spans)];
  for (const commit of landed) diffs.push(await branchDiff(repo, `${commit}^`, commit));
  if (branch && state.tasks.get(id)?.status !== "done" && (await resolveRef(repo, branch.name)))
    diffs.push(await branchDiff(repo, (await resolveRef(repo, branch.goal)) ?? "HEAD", branch.name));
  return diffs.join("");
}

export const spanOfLanding = (commit: string): Span => ({ before: `${commit}^^{tree}`, after: `${commit}^{tree}` });
