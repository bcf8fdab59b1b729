import { statsIn } from "../files/untrusted.ts";
import { type Changes, changedPaths, scan, stagedPrivately } from "./folder/changes.ts";
import { type Folder, folderAt, gitIn } from "./folder/folder-git.ts";
import { isWork } from "./folder/not-work.ts";
import { indexStamp } from "./folder/private-repository.ts";
import { changedSubmodules } from "./folder/submodules.ts";
import type { Head, WorktreeRecord } from "./places.ts";
import type { Repo } from "./repo.ts";
import { GitFailed, items } from "./run.ts";

export interface Uncommitted extends Changes {
  /** The submodules whose files have changed. */
  submodules: string[];
}

/** The work in a worktree that is not in a commit. */
export async function uncommitted(
  repo: Repo,
  top: string,
  record: WorktreeRecord & { head: Head },
  folder = folderAt(repo, top),
): Promise<Uncommitted> {
  const stamp = indexStamp(top);
  const [found, chosen, submodules] = await Promise.all([
    scan(folder, `${top}.ignore`),
    stamp && stamp !== record.indexStamp ? trackedByChoice(folder, record.head.tree) : { added: [], removed: [] },
    changedSubmodules(top, record),
  ]);
  const garbled = changedPaths(found).find((file) => file.includes("\uFFFD") && !statsIn(top, file));
  if (garbled) throw new GitFailed(`${garbled}: this name is not UTF-8, so rounds cannot commit the file. Rename it.`);
  const work = (files: string[], isNew: boolean): string[] =>
    [...new Set(files)].filter((file) => isWork(repo, top, record, file, isNew));
  const untracked = new Set(chosen.removed);
  const isSubmodule = (file: string): boolean => Object.hasOwn(record.submodules ?? {}, file);
  return {
    added: work([...found.added, ...chosen.added], true),
    modified: work(found.modified, false).filter((file) => !isSubmodule(file) && !untracked.has(file)),
    removed: work([...found.removed, ...chosen.removed], false),
    nested: work(found.nested, true),
    submodules,
  };
}

/**
 * Index changes that the files alone do not show: `git add -f`, `git rm --cached`, and a rename that changes only the
 * case.
 */
async function trackedByChoice(folder: Folder, tree: string): Promise<Pick<Changes, "added" | "removed">> {
  // If the agent recreated the repository, this file is missing and the index says nothing about the task.
  if (!statsIn(folder.top, ".git/objects/info/alternates")) return { added: [], removed: [] };
  const staged = await stagedPrivately(folder, tree);
  const added = staged.added.filter((file) => statsIn(folder.top, file)?.isDirectory() === false);
  const stillThere = staged.removed.filter((file) => statsIn(folder.top, file));
  if (stillThere.length === 0) return { added, removed: [] };
  const ignored = new Set(
    items(await gitIn(folder, ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"])),
  );
  const renamed = new Set(added.map((file) => file.toLowerCase()));
  return { added, removed: stillThere.filter((file) => ignored.has(file) || renamed.has(file.toLowerCase())) };
}
