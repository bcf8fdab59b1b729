import { workOf } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { isFinished } from "../../core/protocol/task.ts";
import type { Workspace } from "../../store/workspace.ts";
import { landedSteps, ownDiff, unlandedSteps } from "../../system/git/own-change.ts";
import type { Repo } from "../../system/git/repo.ts";
import { git, items } from "../../system/git/run.ts";
import { spansDiff } from "../../system/git/snapshot.ts";
import { inSequence, joinSpans } from "../../system/git/trees.ts";
import { branchDiff } from "../../system/git/worktree.ts";
import { landedCommits } from "../../turns/folders/task-diff.ts";
import { isUnderWay, readPullRecord } from "../github/record.ts";
import type { GoalTasks } from "./goal-tasks.ts";

/** `added` and `removed` count lines, and are unset for a binary file. */
export interface ChangedFile {
  path: string;
  added?: number;
  removed?: number;
}

/** A goal's whole change as a patch: its turns in place, what has landed on its branch, and its open tasks' drafts. */
export async function goalDiff(workspace: Workspace, repo: Repo, { state, goal, tasks }: GoalTasks): Promise<string> {
  const works = tasks.map(({ id }) => workOf(state, id));
  const commits = works.flatMap((work) => landedCommits(repo, work));
  const drafts = tasks.map(({ id, status }) => {
    const { branch } = workOf(state, id);
    return branch && !isFinished(status) ? unlandedSteps(repo, branch) : [];
  });
  const [inPlace, landed, ...unlanded] = await Promise.all([
    spansDiff(repo, joinSpans(works.flatMap(({ spans = [] }) => spans))),
    landedSteps(repo, commits),
    ...drafts,
  ]);
  // A pull request is shown as GitHub shows it, with the commits that others have pushed to it.
  const pull = readPullRecord(workspace, goal.id);
  const last = inSequence(landed).at(-1)?.at(-1)?.commit;
  const base = pull && (isUnderWay(pull) || last === pull.pushed) && pull.baseCommit;
  if (base && last) return inPlace + (await branchDiff(repo, base, last)) + (await ownDiff(repo, unlanded.flat()));
  return inPlace + (await ownDiff(repo, [...landed, ...unlanded.flat()]));
}

/** Unset without git, and if git no longer has the change. */
export async function changedFiles(
  workspace: Workspace,
  repo: Repo | undefined,
  found: GoalTasks,
): Promise<ChangedFile[] | undefined> {
  if (!repo) return undefined;
  try {
    const input = await goalDiff(workspace, repo, found);
    const counts = input && (await git(repo.top, ["apply", "--numstat", "-z", "--whitespace=nowarn"], { input }));
    const files = new Map<string, ChangedFile>();
    for (const line of items(counts)) {
      const [, added, removed, path = ""] = /^(\S+)\t(\S+)\t(.*)$/s.exec(line) ?? [];
      const sum = (key: "added" | "removed", more?: string): number => (files.get(path)?.[key] ?? 0) + Number(more);
      files.set(
        path,
        added === "-" ? { path } : { path, added: sum("added", added), removed: sum("removed", removed) },
      );
    }
    return [...files.values()];
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}
