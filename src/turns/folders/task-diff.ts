import { changedParts } from "../../core/board/parts.ts";
import { type State, workOf } from "../../core/board/state.ts";
import { landedSteps, ownDiff, unlandedSteps } from "../../system/git/own-change.ts";
import type { Repo } from "../../system/git/repo.ts";
import { asSigned } from "../../system/git/sign-goal.ts";
import { spansDiff } from "../../system/git/snapshot.ts";
import { joinSpans } from "../../system/git/trees.ts";

/**
 * A task's change, with its subtasks': its turns in place, what it has landed, and what is still on its branch. With
 * `within`, the changes of all that task's parts are taken too. Empty without git.
 */
export async function taskDiff(repo: Repo | undefined, state: State, id: string, within = id): Promise<string> {
  if (!repo) return "";
  const works = [...new Set([...changedParts(state, within).map((part) => part.id), id])].map((each) =>
    workOf(state, each),
  );
  const { branch } = workOf(state, id);
  const [inPlace, landed, unlanded] = await Promise.all([
    spansDiff(repo, joinSpans(works.flatMap(({ spans = [] }) => spans))),
    landedSteps(
      repo,
      works.flatMap((work) => landedCommits(repo, work)),
    ),
    branch && state.tasks.get(id)?.status !== "done" ? unlandedSteps(repo, branch) : [],
  ]);
  return inPlace + (await ownDiff(repo, [...landed, ...unlanded]));
}

/** What a reviewer is shown. The review of a workflow's stage judges the stages before it too. */
export const reviewDiff = (repo: Repo | undefined, state: State, id: string): Promise<string> =>
  taskDiff(repo, state, id, (state.tasks.get(id)?.stage && workOf(state, id).root) || id);

/** The commits in which a task has landed, oldest first. */
export const landedCommits = (repo: Repo, { landed = [] }: { landed?: string[] }): string[] =>
  landed.map((commit) => asSigned(repo, commit));
