import { workOf } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { isFinished } from "../../core/protocol/task.ts";
import type { Workspace } from "../../store/workspace.ts";
import { PATCH } from "../../system/git/objects.ts";
import { type Repo, resolveRef } from "../../system/git/repo.ts";
import { git, items } from "../../system/git/run.ts";
import { type Span, spansDiff } from "../../system/git/snapshot.ts";
import { joinSpans } from "../../system/git/trees.ts";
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
  const landed = await landedSpans(
    repo,
    works.flatMap((work) => landedCommits(repo, work)),
  );
  // A pull request's branch may have taken in its base since, which is no part of the goal's change.
  const pull = readPullRecord(workspace, goal.id);
  const last = landed.at(-1)?.after;
  const base = pull && (isUnderWay(pull) || last === pull.pushed) && pull.baseCommit;
  const onBranch = base && last ? [branchDiff(repo, base, last)] : landed.map((span) => patch(repo, span));
  const drafts = tasks.map(async ({ id, status }) => {
    const { branch } = workOf(state, id);
    if (!branch || isFinished(status) || !(await resolveRef(repo, branch.name))) return "";
    return branchDiff(repo, (await resolveRef(repo, branch.goal)) ?? "HEAD", branch.name);
  });
  const inPlace = spansDiff(repo, joinSpans(works.flatMap(({ spans = [] }) => spans)));
  return (await Promise.all([inPlace, ...onBranch, ...drafts])).join("");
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

/** The commits that git still has, as runs of neighbours. */
async function landedSpans(repo: Repo, commits: string[]): Promise<Span[]> {
  if (commits.length === 0) return [];
  const input = `${commits.join("\n")}\n`;
  const lines = await git(
    repo.top,
    ["rev-list", "--no-walk", "--reverse", "--parents", "--ignore-missing", "--stdin"],
    { input },
  );
  return joinSpans(
    lines.split("\n").flatMap((line) => {
      const [after, before] = line.split(" ");
      return after && before ? [{ before, after }] : [];
    }),
  );
}

async function patch(repo: Repo, { before, after }: Span): Promise<string> {
  const diff = await git(repo.top, [...PATCH, before, after, "--"]);
  return diff && `${diff}\n`;
}
