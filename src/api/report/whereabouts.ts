import { workOf } from "../../core/board/state.ts";
import type { Workspace } from "../../store/workspace.ts";
import { heads, ownRecord } from "../../system/git/branches.ts";
import { addsNothing, wasCopied } from "../../system/git/copied-work.ts";
import { dirtyFiles, isAncestor, type Repo, resolveRef, resolveRefs } from "../../system/git/repo.ts";
import { git } from "../../system/git/run.ts";
import { landedCommits } from "../../turns/folders/task-diff.ts";
import { readPullRecord } from "../github/record.ts";
import { changedFiles } from "./change.ts";
import type { GoalTasks } from "./goal-tasks.ts";

/** Where a goal's work is. */
export type Whereabouts =
  /** It has changed no file, or none that has passed its gates. */
  | { kind: "nowhere" }
  | { kind: "in-place"; uncommitted: boolean }
  /** It waits to be landed. */
  | { kind: "branch"; branch: string }
  /** It is in the branch that the user has checked out. */
  | { kind: "landed" }
  /** It was landed on another branch, or left on one. */
  | { kind: "delivered"; commit: string }
  /** `held` is why the latest work has not reached it. */
  | { kind: "pull-request"; state: "unopened" | "open" | "merged"; branch: string; url?: string; held?: string };

export async function whereabouts(
  workspace: Workspace,
  repo: Repo | undefined,
  found: GoalTasks,
): Promise<Whereabouts> {
  const works = found.tasks.map(({ id }) => workOf(found.state, id));
  const isolated = works.findLast(({ landed, branch }) => landed?.length && branch);
  const commit = repo && isolated && landedCommits(repo, isolated).at(-1);
  if (!repo || !isolated?.branch || !commit) {
    if (!works.some(({ changed, branch }) => changed && !branch)) return { kind: "nowhere" };
    const [files = [], dirty] = await Promise.all([changedFiles(workspace, repo, found), repo && dirtyFiles(repo)]);
    return { kind: "in-place", uncommitted: files.some(({ path }) => dirty?.includes(path)) };
  }

  const branch = isolated.branch.goal;
  const [tip, head] = await resolveRefs(repo, [heads(branch), "HEAD"]);
  const pull = readPullRecord(workspace, found.goal.id);
  // Having the goal's branch checked out does not count as having merged it.
  const isLooking = tip === head && (await git(repo.top, ["branch", "--show-current"])) === branch;
  const isMerged = head && !isLooking && (await isAncestor(repo, tip ?? commit, head));
  const isWaiting = !!tip && tip !== ownRecord(repo, branch)?.delivered;
  const state = pull?.pull?.state ?? "unopened";
  // A revision made after the pull request was merged does not belong to that pull request.
  const isLatest =
    state === "merged" ? commit === pull?.pushed || (!isWaiting && !isMerged) : state === "open" || !isMerged;
  if (pull && state !== "closed" && isLatest)
    return { kind: "pull-request", state, branch, url: pull.pull?.url, held: pull.held };
  if (isMerged || (head && (await wasCopied(repo, tip ?? commit, head)))) return { kind: "landed" };
  return isWaiting ? { kind: "branch", branch } : { kind: "delivered", commit: tip ?? commit };
}

/** Whether the user's branch has all that a commit brings, as after a squash or a rebase too. */
export async function isInHead(repo: Repo, commit: string): Promise<boolean> {
  const head = await resolveRef(repo, "HEAD");
  return !!head && ((await wasCopied(repo, commit, head)) || addsNothing(repo, commit, head));
}
