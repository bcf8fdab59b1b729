import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { digest } from "../files/digest.ts";
import { readFrom, writeJson } from "../files/files.ts";
import { readRecord } from "./records.ts";
import { isAncestor, listBranches, type Repo, resolveRef } from "./repo.ts";
import { git, tryGit } from "./run.ts";

/** This clone's record of a branch that `rounds` made. It is needed because task ids repeat across workspaces. */
export interface BranchRecord {
  workspace: string;
  /** The `workspaceId` of the workspace that made it. */
  life: string;
  /** On a goal: the commit it began at, and whether that commit holds the user's uncommitted changes. */
  base?: string;
  tookChanges?: boolean;
  /** On a goal: the user's branch that it began on. */
  from?: string;
  /** On a goal: the last commit before its own. Unlike `base`, it never holds uncommitted changes. */
  began?: string;
  /** On a goal: its tip when it was last landed or left as a branch. */
  delivered?: string;
  /** On a task: its last commit that passed the hooks, or the one that it began at. */
  hooked?: string;
  /** On a task: the commits from outside its goal's branch that were merged into it. */
  merged?: string[];
}

export function heads(branch: string): string {
  return `refs/heads/${branch}`;
}

/** Undefined unless this workspace made the branch. An earlier workspace at the same path does not count. */
export function ownRecord(repo: Repo, branch: string): BranchRecord | undefined {
  const record = readRecord<BranchRecord>(recordFile(repo, branch));
  if (!record || otherWorkspace(repo, branch)) return undefined;
  return !record.life || record.life === workspaceId(repo) ? record : undefined;
}

export function recordBranch(repo: Repo, branch: string, facts: Partial<BranchRecord> = {}): void {
  const workspace = relative(repo.commonDir, repo.workspace);
  writeJson(recordFile(repo, branch), { ...facts, workspace, life: workspaceId(repo) });
}

/** False as long as all work in this clone has been done in place. It starts no process. */
export const hasBranches = (repo: Repo): boolean => existsSync(join(repo.commonDir, "rounds", "branches"));

/** The other workspace that made this branch, if it still exists. */
function otherWorkspace(repo: Repo, branch: string): string | undefined {
  const record = readRecord<BranchRecord>(recordFile(repo, branch));
  const owner = record && resolve(repo.commonDir, record.workspace);
  return owner && owner !== repo.workspace && existsSync(owner) ? owner : undefined;
}

export function refuseIfShared(repo: Repo, branch: string): void {
  const owner = otherWorkspace(repo, branch);
  if (!owner) return;
  throw new Failure(
    `${branch}: this branch belongs to the workspace ${owner}. Land its work there, and run again. Only if that work is not wanted, free the name with: git branch -m ${branch} ${branch}-other`,
  );
}

/** The commit that the user has checked out, and its branch unless HEAD is detached. Undefined before the first commit. */
export async function checkedOut(repo: Repo): Promise<{ head: string; branch?: string } | undefined> {
  const { code, stdout } = await tryGit(repo.top, ["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"]);
  const [head = "", ref = ""] = stdout.split("\n");
  if (code !== 0) return undefined;
  return { head, branch: ref.startsWith(heads("")) ? ref.slice(heads("").length) : undefined };
}

/**
 * The full name of the user's branch, which finished work is merged into. Undefined if HEAD is detached or on a bot
 * branch, since checking work out does not merge it.
 */
export async function usersBranch(repo: Repo): Promise<string | undefined> {
  const { branch } = (await checkedOut(repo)) ?? {};
  return branch && !branch.startsWith("rounds/") ? heads(branch) : undefined;
}

/**
 * The user's branch that a goal began on. If that has been renamed or deleted, or HEAD was detached, it is any branch of
 * theirs that has the commit which the goal began at.
 */
export async function homeBranch(repo: Repo, goal: string): Promise<string | undefined> {
  const { from, began } = ownRecord(repo, goal) ?? {};
  if (from && (await resolveRef(repo, heads(from)))) return from;
  if (!began || !(await resolveRef(repo, began))) return undefined;
  return (await listBranches(repo, `--contains=${began}`, "refs/heads")).find((name) => !name.startsWith("rounds/"));
}

export async function isMerged(repo: Repo, commit: string): Promise<boolean> {
  const branch = await usersBranch(repo);
  return !!branch && isAncestor(repo, commit, branch);
}

/** Frees the name of a branch, and keeps its commits under `rounds/saved/` unless the user's branch has them. */
export async function setAside(repo: Repo, branch: string, tip: string): Promise<void> {
  const keep = (await isMerged(repo, tip)) ? "" : `update ${heads(savedBranch(branch, tip))} ${tip}\n`;
  const input = `${keep}delete ${heads(branch)} ${tip}\n`;
  await git(repo.top, ["update-ref", "--stdin"], { input });
}

export function savedBranch(name: string, commit: string): string {
  return `rounds/saved/${name.replace(/^rounds\//, "").replaceAll(/[^\w-]/g, "-")}-${commit.slice(0, 8)}`;
}

function recordFile(repo: Repo, branch: string): string {
  return join(repo.commonDir, "rounds", "branches", encodeURIComponent(branch));
}

/**
 * Identifies a workspace by its journal's first line, which never changes, to tell it from an earlier one at the same
 * path.
 */
function workspaceId(repo: Repo): string {
  const journal = join(repo.workspace, "bot", "journal.jsonl");
  if (!existsSync(journal)) return "";
  const [line] = readFrom(journal, 0, 4096).toString().split(/\r?\n/);
  return line ? digest(line) : "";
}
