// `git stash` takes the workspace's changes along with the user's. Once they are back by other means, git refuses to pop
// that stash. Taking them out of it lets `git stash pop` work as usual.
import { join, relative } from "node:path";
import { unchangedSince } from "./move-checkout.ts";
import { commitTree, filesBetween, filesOf } from "./objects.ts";
import { literal } from "./paths.ts";
import { withIndexCopy } from "./private-index.ts";
import { type Repo, resolveRef } from "./repo.ts";
import { git, items, tryGit } from "./run.ts";

export interface Superseded {
  /** The journal's path in the workspace, and the paths that are rebuilt from it, its own included. */
  journal: string;
  derived: string[];
  /** Whether all of this version of the journal is kept outside the stash. */
  isKept(journal: string): boolean;
  /** The board's path, and whether a version of it holds an edit of the user's. */
  board: string;
  isEdited(board: string): boolean;
}

/** Takes out of each stash the workspace's files that it need not bring back. True if there were any. */
export async function freeStashes(repo: Repo, superseded: Superseded): Promise<boolean> {
  const stashes = [];
  for (const entry of items(await git(repo.top, ["stash", "list", "-z", "--format=%H%n%P%n%gs"]))) {
    const [commit = "", parents = "", message = ""] = entry.split("\n");
    stashes.push({ commit, message, freed: await freed(repo, commit, parents.split(" "), message, superseded) });
  }
  // Git can only add a stash on top. The new ones are stored before the old are dropped, so a kill loses nothing.
  const redone = stashes.slice(0, stashes.findLastIndex(({ freed }) => freed) + 1);
  for (const { commit, message, freed = commit } of redone.toReversed())
    await git(repo.top, ["stash", "store", "--message", message, freed]);
  const old = `stash@{${redone.length}}`;
  for (const { commit } of redone)
    if ((await resolveRef(repo, old)) === commit) await git(repo.top, ["stash", "drop", "--quiet", old]);
  return redone.length > 0;
}

async function freed(
  repo: Repo,
  stash: string,
  [base = "", staged = "", untracked]: string[],
  message: string,
  { journal, derived, isKept, board, isEdited }: Superseded,
): Promise<string | undefined> {
  const inWorkspace = (path: string): string => relative(repo.top, join(repo.workspace, path));
  const isBelow = (file: string, path: string): boolean => `${file}/`.startsWith(`${inWorkspace(path)}/`);
  const parts = [{ commit: stash, files: await filesBetween(repo, base, stash) }];
  if (untracked)
    parts.push({
      commit: untracked,
      files: await filesOf(repo, untracked),
    });
  const holder = parts.find(({ files }) => files.includes(inWorkspace(journal)));
  const text = holder && (await tryGit(repo.top, ["cat-file", "blob", `${holder.commit}:${inWorkspace(journal)}`]));
  if (text && !(text.code === 0 && isKept(text.stdout))) return undefined;

  const boardFile = inWorkspace(board);
  const spent: string[] = [];
  for (const { commit, files } of parts) {
    const own = files.filter((file) => isBelow(file, ""));
    if (holder) spent.push(...own.filter((file) => file !== boardFile && derived.some((path) => isBelow(file, path))));
    // A live run writes the board again after a stash, so a later stash may hold the board without the journal.
    const stashed = own.includes(boardFile) && (await tryGit(repo.top, ["cat-file", "blob", `${commit}:${boardFile}`]));
    if (stashed && !isEdited(stashed.stdout)) spent.push(boardFile);
    if (holder || commit === untracked) spent.push(...(await unchangedSince(repo, commit, own)));
  }
  if (spent.length === 0) return undefined;
  const without = (commit: string): Promise<string> =>
    withIndexCopy(repo, "", async (env) => {
      await git(repo.top, ["read-tree", commit], { env });
      const [args, input] =
        commit === untracked
          ? [["update-index", "--force-remove", "-z", "--stdin"], spent]
          : [["reset", "--quiet", base, "--pathspec-from-file=-", "--pathspec-file-nul"], spent.map(literal)];
      await git(repo.top, args, { env, input: input.join("\0") });
      return git(repo.top, ["write-tree"], { env });
    });
  const parents = [base, await commitTree(repo, await without(staged), [base], message)];
  if (untracked) parents.push(await commitTree(repo, await without(untracked), [], message));
  return commitTree(repo, await without(stash), parents, message);
}
