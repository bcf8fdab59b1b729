// A squash merge, a rebase or a cherry-pick takes a goal's changes without its commits, so ancestry does not show it.
import { entriesIn, mergeCommits } from "./objects.ts";
import type { Repo } from "./repo.ts";
import { git, tryGit } from "./run.ts";

/** How far back a copy is looked for. */
const MOST_COMMITS = 500;

/** Whether `branch` has taken all the changes of the unmerged commit `tip`, even if it has changed those lines since. */
export async function wasCopied(repo: Repo, tip: string, branch: string): Promise<boolean> {
  const log = ["log", "--format=", "--raw", "--no-abbrev", "--no-renames", "-z", `-${MOST_COMMITS}`];
  // It fails if `tip` has been pruned, or is only in another clone.
  const theirs = entriesIn((await tryGit(repo.top, [...log, `${tip}..${branch}`, "--"])).stdout);
  if (theirs.length === 0) return false;
  const own = entriesIn((await tryGit(repo.top, ["diff-tree", "-r", "-z", "--merge-base", branch, tip, "--"])).stdout);
  const touched = new Map(theirs);
  if (own.length === 0 || own.some(([file]) => !touched.has(file))) return false;
  const versions = new Set(theirs.map(String));
  // A copy differs from the original where the branch had changes of its own in the same file.
  return own.every((version) => versions.has(String(version))) || addsNothing(repo, tip, branch);
}

/** Whether merging `commit` into `branch` would change no file. */
export async function addsNothing(repo: Repo, commit: string, branch: string): Promise<boolean> {
  const merge = await mergeCommits(repo, branch, commit);
  return merge.kind === "clean" && merge.tree === (await git(repo.top, ["rev-parse", `${branch}^{tree}`]));
}
