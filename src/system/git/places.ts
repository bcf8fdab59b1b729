import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { digest } from "../files/digest.ts";
import { writeJson } from "../files/files.ts";
import { userStateFolder } from "../files/folders.ts";
import { queued } from "../queued.ts";
import { heads } from "./branches.ts";
import { readRecord } from "./records.ts";
import type { Repo } from "./repo.ts";
import { git } from "./run.ts";

/** Kept beside a worktree, and written only once its checkout is complete. */
export interface WorktreeRecord {
  branch?: string;
  /** The top of the user's checkout. */
  checkout?: string;
  /** Its `PORT`. */
  port?: number;
  /** In a Python project: its virtual environment, from its top. */
  venv?: string;
  /** Paths from the worktree's top that came from the user's checkout and are never committed. */
  copied: string[];
  /** Stands for the lockfiles and the `setup` line. */
  lockfiles: string;
  /** `lockfiles` when `setup` last passed. */
  setUp?: string;
  /** What `setup` left that git neither tracks nor ignores. */
  setUpFiles?: string[];
  /** When the newest of them last changed. */
  setUpAt?: number;
}

export interface Checkout {
  top: string;
  branch?: string;
}

/** The folder that holds this workspace's worktrees. */
export function worktreesFolder(repo: Repo): string {
  const parent = join(userStateFolder(), "worktrees");
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  return join(realpathSync(parent), digest(`${repo.project}\0${repo.workspace}`));
}

/** The top of the worktree that `path` is, or was, in. */
export function worktreeTop(path: string): string | undefined {
  if (existsSync(`${path}.workspace`)) return path;
  return dirname(path) === path ? undefined : worktreeTop(dirname(path));
}

/** What is left in one of the bot's own worktrees is thrown away. */
export const isBots = (top: string): boolean => basename(top).startsWith("_");

export function readWorktree(top: string): WorktreeRecord | undefined {
  return readRecord(`${top}.json`);
}

export function writeWorktree(top: string, record: WorktreeRecord): void {
  writeJson(`${top}.json`, record);
}

/** The record of a worktree that is complete and still on disk. */
export function intactWorktree(top: string): WorktreeRecord | undefined {
  return existsSync(join(top, ".git")) ? readWorktree(top) : undefined;
}

/** `git worktree` dies on meeting an entry that another is still writing, so these run one at a time. */
export function gitWorktree(repo: Repo, args: string[]): Promise<string> {
  return queued(repo.commonDir, () => git(repo.top, ["worktree", ...args]));
}

/** Every checkout of the repository, the user's included. */
export async function listCheckouts(repo: Repo): Promise<Checkout[]> {
  const entries = (await gitWorktree(repo, ["list", "--porcelain"])).split("\n\n");
  return entries.map((entry) => ({
    top: /^worktree (.*)$/m.exec(entry)?.[1] ?? "",
    branch: new RegExp(`^branch ${heads("(.*)")}$`, "m").exec(entry)?.[1],
  }));
}

export function checkedOut(branch: string, top: string): Failure {
  return new Failure(`${top}: ${branch} is checked out here, and rounds has to move it. Switch to another branch.`);
}
