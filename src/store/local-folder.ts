import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative } from "node:path";
import { type Checkout, checkoutAbove } from "../system/files/checkout.ts";
import { hasCode, ifPossible, listFolder } from "../system/files/files.ts";

/** Where local state goes without git, and where release 0.1.0 kept it. */
export const IN_WORKSPACE = ".local";

/**
 * The folder for what stays on this machine: the lock, caches, transcripts and the backup. In the git directory it
 * survives `git clean`, follows a renamed project, and is shared with a container that mounts the project.
 * Every command needs it, so finding it starts no process.
 */
export function localFolder(root: string, hasLiveRun: (folder: string) => boolean): string {
  const old = join(root, IN_WORKSPACE);
  const repository = repositoryOf(dirname(root));
  if (!repository) return old;
  const folder = join(localFoldersIn(repository), encodeURIComponent(relative(repository.top, root)));
  if (existsSync(folder) || !existsSync(old)) return folder;
  if (!hasLiveRun(old)) ifPossible(() => move(old, folder));
  return existsSync(folder) ? folder : old;
}

/** The workspaces that have local state in this folder's repository, whether or not they are still there. */
export function knownWorkspaces(folder: string): string[] {
  const repository = repositoryOf(folder);
  if (!repository) return [];
  return listFolder(localFoldersIn(repository)).flatMap(({ name }) =>
    name.includes("@") ? [] : (ifPossible(() => join(repository.top, decodeURIComponent(name))) ?? []),
  );
}

const localFoldersIn = ({ gitDir }: Checkout): string => join(gitDir, "rounds", "local");

function repositoryOf(project: string): Checkout | undefined {
  const checkout = checkoutAbove(project);
  // Ignore a repository at the home folder: it holds dotfiles, and not the projects below it.
  if (!checkout || (checkout.top !== project && checkout.top === homedir())) return undefined;
  // A linked worktree's repository may have been moved or deleted.
  return existsSync(join(checkout.gitDir, "HEAD")) ? checkout : undefined;
}

/** Moves the folder atomically. */
function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  try {
    renameSync(from, to);
  } catch (error) {
    if (!hasCode(error, "EXDEV")) throw error;
    const partial = `${to}@${process.pid}`;
    cpSync(from, partial, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
    renameSync(partial, to);
    rmSync(from, { recursive: true });
  }
}
