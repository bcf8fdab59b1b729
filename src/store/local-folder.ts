import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { hasCode, ifPossible, listFolder, readOrEmpty } from "../system/files/files.ts";
import { upFrom } from "../system/files/folders.ts";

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
  const folder = join(shelfIn(repository), encodeURIComponent(relative(repository.top, root)));
  if (existsSync(folder) || !existsSync(old)) return folder;
  if (!hasLiveRun(old)) ifPossible(() => move(old, folder));
  return existsSync(folder) ? folder : old;
}

/** The workspaces that have local state in this folder's repository, whether or not they are still there. */
export function knownWorkspaces(folder: string): string[] {
  const repository = repositoryOf(folder);
  if (!repository) return [];
  return listFolder(shelfIn(repository)).flatMap(({ name }) =>
    name.includes("@") ? [] : (ifPossible(() => join(repository.top, decodeURIComponent(name))) ?? []),
  );
}

interface Repository {
  top: string;
  gitDir: string;
}

const shelfIn = ({ gitDir }: Repository): string => join(gitDir, "rounds", "local");

function repositoryOf(project: string): Repository | undefined {
  const top = upFrom(project).find((folder) => existsSync(join(folder, ".git")));
  // Ignore a repository at the home folder: it holds dotfiles, and not the projects below it.
  if (!top || (top !== project && top === homedir())) return undefined;
  // In a linked worktree or a submodule, `.git` is a file that names the directory.
  const named = /^gitdir: (.*)/.exec(readOrEmpty(join(top, ".git")))?.[1];
  const gitDir = resolve(top, named ?? ".git");
  return existsSync(join(gitDir, "HEAD")) ? { top, gitDir } : undefined;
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
