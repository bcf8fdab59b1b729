import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { digest } from "../files/digest.ts";
import { listFolder, writeJson } from "../files/files.ts";
import { userStateFolder } from "../files/folders.ts";
import { readRecord } from "./records.ts";
import type { Repo } from "./repo.ts";

/** A commit, and its tree. */
export interface Head {
  commit: string;
  tree: string;
}

export interface Submodule {
  /** The user's repository of it, if its files came from there. */
  gitDir?: string;
  commit: string;
  /** Otherwise, its folder as checkout or `setup` left it. */
  fingerprint?: string;
}

/** What the bot knows of a worktree. It is kept beside it, where no agent can write. Paths are from its top. */
export interface WorktreeRecord {
  /** The top of the user's checkout. Unset in a worktree that release 0.1.0 made. */
  checkout?: string;
  /** What its files were last checked out from or committed as. Unset while a checkout is under way. */
  head?: Head;
  /** When all its work was committed, unless it has been opened since. */
  savedAt?: number;
  branch?: string;
  /** Its `PORT`. */
  port?: number;
  /** In a Python project: its virtual environment. */
  venv?: string;
  /** What `copy` brought from the user's checkout. It is never committed. */
  copied: string[];
  /** A digest of the lockfiles and manifests of the tree `listed`. */
  lockfiles?: string;
  listed?: string;
  /** Whether that tree has a Python project in it. */
  python?: boolean;
  /** That tree's submodules, and below, how each was checked out. */
  gitlinks?: [path: string, commit: string][];
  submodules?: Record<string, Submodule>;
  /** Digests of `lockfiles` and the `setup` line: as they are now, and as they were when `setup` last passed. */
  setUpDue?: string;
  setUp?: string;
  /** The detected `setup` line, and a digest of the project's files at that time. */
  found?: { key?: string; setup?: string };
  /** `setup` or a hook has begun, and what it left is not yet recorded. */
  settingUp?: boolean;
  /** The untracked files and folders that `setup` or a hook left, and when the newest of them last changed. */
  setUpFiles?: string[];
  setUpAt?: number;
  /** In the bot's own: the tree that its ignored files were built from, and whether `setup` builds any. */
  builtFrom?: string;
  setUpBuilds?: boolean;
  /** The tracked files that they changed, and agents' instructions that were brought in, each with its digest. */
  placed?: Record<string, string>;
  /** Nested repositories and submodules with work that no commit can hold. */
  held?: string[];
  /** The private repository's index as the bot wrote it. */
  indexStamp?: string;
}

/** The folder that holds this workspace's worktrees. */
export function worktreesFolder(repo: Repo): string {
  const parent = join(userStateFolder(), "worktrees");
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  return join(realpathSync(parent), digest(`${repo.project}\0${repo.workspace}`));
}

/** The tops of this workspace's worktrees, those that were deleted by hand included. */
export function listWorktrees(repo: Repo): string[] {
  const folder = worktreesFolder(repo);
  const pointers = listFolder(folder).filter(({ name }) => name.endsWith(".workspace"));
  return pointers.map(({ name }) => join(folder, basename(name, ".workspace")));
}

/**
 * The top of the worktree that `path` is, or was, in. It relies on files beside the worktree, which an agent cannot
 * forge.
 */
export function worktreeTop(path: string): string | undefined {
  if (dirname(path) === path) return undefined;
  const inPlace = basename(dirname(dirname(path))) === "worktrees" && existsSync(`${path}.workspace`);
  return worktreeTop(dirname(path)) ?? (inPlace ? path : undefined);
}

/** Whether it is one of the bot's own worktrees, whose leftover changes are discarded. */
export const isBots = (top: string): boolean => basename(top).startsWith("_");

export function readWorktree(top: string): WorktreeRecord | undefined {
  return readRecord(`${top}.json`);
}

export function updateWorktree(top: string, change: Partial<WorktreeRecord>): WorktreeRecord {
  const record = { copied: [], ...readWorktree(top), ...change };
  writeJson(`${top}.json`, record);
  return record;
}

/** The record of a worktree that is checked out and still on disk. */
export function intactWorktree(top: string): (WorktreeRecord & { head: Head }) | undefined {
  const record = existsSync(join(top, ".git")) && existsSync(`${top}.index`) ? readWorktree(top) : undefined;
  return record?.head && { ...record, head: record.head };
}

/** The commit that the worktree at `path` was last checked out from or committed as. */
export function headOf(path: string): string | undefined {
  const top = worktreeTop(path);
  return top && intactWorktree(top)?.head.commit;
}
