import { changedParts } from "../../core/board/parts.ts";
import { type State, workOf } from "../../core/board/state.ts";
import { heads } from "../../system/git/branches.ts";
import { PATCH } from "../../system/git/objects.ts";
import { type Repo, resolveRef } from "../../system/git/repo.ts";
import { git } from "../../system/git/run.ts";
import { asSigned } from "../../system/git/sign-goal.ts";
import { type Span, spansDiff } from "../../system/git/snapshot.ts";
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
  const onBranches = works.flatMap((work) => landedCommits(repo, work).map(spanOfLanding));
  const { branch } = workOf(state, id);
  const tip = branch && state.tasks.get(id)?.status !== "done" && (await resolveRef(repo, heads(branch.name)));
  if (tip) {
    const fork = await git(repo.top, ["merge-base", (await resolveRef(repo, heads(branch.goal))) ?? "HEAD", tip]);
    onBranches.push({ before: `${fork}^{tree}`, after: `${tip}^{tree}` });
  }

  const diffs = [await spansDiff(repo, joinSpans(works.flatMap(({ spans = [] }) => spans)))];
  for (const { before, after } of joinSpans(await resolved(repo, onBranches))) {
    const diff = await git(repo.top, [...PATCH, before, after, "--"]);
    if (diff) diffs.push(`${diff}\n`);
  }
  return diffs.join("");
}

/** What a reviewer is shown. The review of a workflow's stage judges the stages before it too. */
export const reviewDiff = (repo: Repo | undefined, state: State, id: string): Promise<string> =>
  taskDiff(repo, state, id, (state.tasks.get(id)?.stage && workOf(state, id).root) || id);

/** The commits in which a task has landed, oldest first. */
export const landedCommits = (repo: Repo, { landed = [] }: { landed?: string[] }): string[] =>
  landed.map((commit) => asSigned(repo, commit));

export const spanOfLanding = (commit: string): Span => ({ before: `${commit}^^{tree}`, after: `${commit}^{tree}` });

async function resolved(repo: Repo, spans: Span[]): Promise<Span[]> {
  if (spans.length === 0) return [];
  const trees = (await git(repo.top, ["rev-parse", ...spans.flatMap(({ before, after }) => [before, after])])).split(
    "\n",
  );
  return spans.map((_, n) => ({ before: trees[2 * n] ?? "", after: trees[2 * n + 1] ?? "" }));
}
