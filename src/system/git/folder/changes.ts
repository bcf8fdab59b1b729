import { copyFileSync, linkSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { statsIn, vacateIn } from "../../files/untrusted.ts";
import { items } from "../run.ts";
import { withoutGc } from "../without-gc.ts";
import { type Folder, gitIn, tryIn } from "./folder-git.ts";

/** How a folder's files differ from its index. Paths are from its top. */
export interface Changes {
  added: string[];
  modified: string[];
  removed: string[];
  /** Untracked repositories. Git would commit a link to each, without its files. */
  nested: string[];
}

export const changedPaths = ({ added, modified, removed }: Changes): string[] => [...added, ...modified, ...removed];

/** The patterns in `ignoreFile` have lower priority than the project's own. */
export async function scan(folder: Folder, ignoreFile: string): Promise<Changes> {
  // `diff` looks at the files on several threads. With this flag it starts no git inside a submodule.
  const diff = [
    "diff",
    "--name-only",
    "--no-renames",
    "--no-ext-diff",
    "--no-textconv",
    "--ignore-submodules=dirty",
    "-z",
  ];
  const untracked = ["ls-files", "--others", `--exclude-from=${ignoreFile}`, "--exclude-standard", "-z"];
  const [tracked = [], others = []] = (await Promise.all([gitIn(folder, diff), gitIn(folder, untracked)])).map(items);
  const gone = new Set(tracked.filter((file) => !statsIn(folder.top, file)));
  return {
    added: others.filter((file) => !file.endsWith("/")),
    modified: tracked.filter((file) => !gone.has(file)),
    removed: [...gone],
    nested: others.filter((file) => file.endsWith("/")).map((file) => file.slice(0, -1)),
  };
}

/** What is staged in the folder's own repository, against `tree`. The index is only parsed, and one that is damaged is passed over. */
export async function stagedPrivately(folder: Folder, tree: string): Promise<Omit<Changes, "nested">> {
  const args = ["diff-index", "--cached", "--name-status", "--ignore-submodules", "-z", tree, "--"];
  const { stdout } = await tryIn({ ...folder, index: join(folder.top, ".git/index") }, args);
  const entries = [...stdout.matchAll(/(.)\0([^\0]+)\0/g)];
  const marked = (letters: string) =>
    entries.flatMap(([, letter = "", file = ""]) => (letters.includes(letter) ? [file] : []));
  return { added: marked("A"), modified: marked("MT"), removed: marked("D") };
}

/**
 * Calls `work` with the tree that has these changes. The folder's index is updated only afterwards, so a crash loses
 * none.
 */
export const withStaged = <T>(folder: Folder, changes: Changes, work: (tree: string) => Promise<T>): Promise<T> =>
  withoutGc(folder.source, () => stage(folder, changes, work));

async function stage<T>(folder: Folder, changes: Changes, work: (tree: string) => Promise<T>): Promise<T> {
  const next = withNextIndex(folder);
  const update = (files: string[], ...flags: string[]) =>
    files.length > 0 && gitIn(next, ["update-index", ...flags, "-z", "--stdin"], { input: files.join("\0") });
  await update(changes.removed, "--force-remove");
  await update([...changes.modified, ...changes.added], "--add", "--remove", "--replace");
  const result = await work(await gitIn(next, ["write-tree"]));
  renameSync(next.index, folder.index);
  return result;
}

/** Makes the folder's tracked files those of a commit, whatever they were. */
export async function checkOutFiles(folder: Folder, commit: string): Promise<void> {
  // Nothing else uses this index, so a lock is from a git that was killed.
  rmSync(`${folder.index}.lock`, { force: true });
  await gitIn(folder, ["read-tree", "--reset", "-u", commit]);
}

/** Writes only the files that differ between two trees. False, with nothing changed, if one of them is not as in the first. */
export async function switchFiles(folder: Folder, from: string, to: string): Promise<boolean> {
  return from === to || (await tryIn(folder, ["read-tree", "-m", "-u", from, to])).code === 0;
}

/** Makes the folder's files those of a tree, as edits that are not yet committed. False if git will not check it out. */
export async function putFiles(folder: Folder, tree: string): Promise<boolean> {
  const next = withNextIndex(folder);
  if ((await tryIn(next, ["read-tree", "--reset", "-u", tree])).code !== 0) return false;
  // Stage them in the folder's own repository, so that ignored files count too.
  copyFileSync(next.index, vacateIn(folder.top, ".git/index"));
  return true;
}

/** Git replaces an index and never modifies it in place, so a hard link serves as a copy. */
function withNextIndex(folder: Folder): Folder {
  const index = `${folder.index}-next`;
  for (const stale of [index, `${index}.lock`]) rmSync(stale, { force: true });
  linkSync(folder.index, index);
  return { ...folder, index };
}
