// A task may merge in commits from elsewhere: the user's branch, for a revision, or another goal's work that it depends
// on. What those bring is not its change, so it must not be shown, judged or undone as such.
import { heads, ownRecord } from "./branches.ts";
import { commitTree, type Merge, mergeTrees, PATCH } from "./objects.ts";
import { isAncestor, type Repo, resolveRef } from "./repo.ts";
import { git, items, tryGit } from "./run.ts";
import type { Span } from "./snapshot.ts";
import { mergesOwnBranch } from "./trailer.ts";
import { inSequence } from "./trees.ts";

/** A landed commit, or a branch's unlanded ones. `parents` is the commit that it began at, then those it merged in. */
export interface Step extends Span {
  parents: string[];
  commit: string;
}

/** `conflicts` are the files, from the top, in which `before` has conflict markers, as for `git show --remerge-diff`. */
export interface OwnSpan extends Span {
  conflicts: string[];
}

/** The steps of those commits that git still has, oldest first. */
export async function landedSteps(repo: Repo, commits: string[]): Promise<Step[]> {
  if (commits.length === 0) return [];
  // Reversed twice, commits of the same second keep the given order.
  const input = commits
    .toReversed()
    .map((commit) => `${commit}\n${commit}^\n`)
    .join("");
  const found = await listCommits(repo, ["--no-walk", "--ignore-missing", "--stdin"], input);
  const trees = new Map(found.map(({ commit, tree }) => [commit, tree]));
  const wanted = new Set(commits);
  return found.flatMap(({ commit, tree, parents }) => {
    const before = wanted.has(commit) && trees.get(parents[0] ?? "");
    return before ? [{ before, after: tree, parents, commit }] : [];
  });
}

/** What a task's branch has that its goal's lacks. Empty if there is no such branch. */
export async function unlandedSteps(repo: Repo, { name, goal }: { name: string; goal: string }): Promise<Step[]> {
  const [tip, onto = "HEAD"] = await Promise.all([resolveRef(repo, heads(name)), resolveRef(repo, heads(goal))]);
  if (!tip) return [];
  const fork = await git(repo.top, ["merge-base", onto, tip]);
  const [before = "", after = ""] = (await git(repo.top, ["rev-parse", `${fork}^{tree}`, `${tip}^{tree}`])).split("\n");
  return [{ before, after, commit: tip, parents: [fork, ...(await mergedFromElsewhere(repo, name, fork))] }];
}

/** The commits that a task's branch has merged in, and that the commit `goal` lacks. */
export async function mergedFromElsewhere(repo: Repo, branch: string, goal: string): Promise<string[]> {
  const { merged = [] } = ownRecord(repo, branch) ?? {};
  const known = await Promise.all(merged.map((commit) => isAncestor(repo, commit, goal)));
  return merged.filter((_, n) => !known[n]);
}

/** The steps' change without what they merged in, in as few spans as can hold it. */
export async function ownSpans(repo: Repo, steps: Step[]): Promise<OwnSpan[]> {
  const spans: OwnSpan[] = [];
  for (const sequence of inSequence(steps)) {
    let span: OwnSpan | undefined;
    for (const { before, after, parents } of sequence) {
      const moved = span && (await withMerged(repo, span.before, parents));
      if (span && moved?.kind === "clean") {
        Object.assign(span, { before: moved.tree, after });
        continue;
      }
      const merge = await withMerged(repo, before, parents);
      span = { before: merge.tree, after, conflicts: merge.kind === "conflict" ? merge.files : [] };
      spans.push(span);
    }
  }
  return spans;
}

export async function ownDiff(repo: Repo, steps: Step[]): Promise<string> {
  const diffs = (await ownSpans(repo, steps)).map(({ before, after }) =>
    git(repo.top, [...PATCH, before, after, "--"]),
  );
  return (await Promise.all(diffs)).map((diff) => diff && `${diff}\n`).join("");
}

/**
 * The commit to compare `tip` with: `start`, with all that was merged in between the two. A merge that conflicts with
 * `start` is left out, as no check can run over conflict markers.
 */
export async function startWithMerges(repo: Repo, start: string, tip: string): Promise<string> {
  let commit = start;
  for (const { parents } of await listCommits(repo, ["--first-parent", "--merges", `${start}..${tip}`, "--"])) {
    const sides = [commit, ...parents.slice(1)];
    const trees = (await git(repo.top, ["rev-parse", ...sides.map((side) => `${side}^{tree}`)])).split("\n");
    const merge = await withMerged(repo, trees[0] ?? "", parents);
    if (merge.kind === "clean")
      commit = sides[trees.indexOf(merge.tree)] ?? (await commitTree(repo, merge.tree, sides, "Baseline"));
  }
  return commit;
}

/** The commits that `git rev-list` selects, oldest first. A task's own branch is not counted as a parent. */
async function listCommits(repo: Repo, selection: string[], input?: string) {
  const args = ["rev-list", "--reverse", "--no-commit-header", "--format=%H %T %P%n%B%x00", ...selection];
  return items(await git(repo.top, args, { input })).map((entry) => {
    const [ids = ""] = entry.trimStart().split("\n", 1);
    const [commit = "", tree = "", ...parents] = ids.trim().split(" ");
    return { commit, tree, parents: mergesOwnBranch(entry) ? parents.slice(0, 1) : parents };
  });
}

/** Applies to `tree` what each later parent of a commit brought to the earlier ones. */
async function withMerged(repo: Repo, tree: string, parents: string[]): Promise<Merge> {
  const files: string[] = [];
  let merged = tree;
  for (const [n, side] of [...parents.entries()].slice(1)) {
    const base = (await tryGit(repo.top, ["merge-base", side, ...parents.slice(0, n)])).stdout.trim();
    if (!base) continue;
    const [from = "", to = ""] = (await git(repo.top, ["rev-parse", `${base}^{tree}`, `${side}^{tree}`])).split("\n");
    const merge = await mergeTrees(repo, from, merged, to);
    if (merge.kind === "conflict") files.push(...merge.files);
    merged = merge.tree;
  }
  return files.length > 0 ? { kind: "conflict", tree: merged, files } : { kind: "clean", tree: merged };
}
