import { existsSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { heads, ownRecord } from "./branches.ts";
import { gitWorktree, intactWorktree, isBots, listCheckouts, readWorktree, worktreesFolder } from "./places.ts";
import { isAncestor, listBranches, type Repo, resolveRef } from "./repo.ts";
import { git } from "./run.ts";
import { privateRefs } from "./snapshot.ts";
import { uncommitted } from "./uncommitted.ts";

export interface CleanUp {
  removed: string[];
  kept: { what: string; why: string }[];
}

export interface CleanUpOptions {
  /** Worktrees and branches to pass over. */
  keep?: string[];
  /** Gives the same report, and changes nothing. */
  dryRun?: boolean;
}

/** Removes the worktrees and branches that hold nothing of their own. */
export async function cleanUp(repo: Repo, { keep = [], dryRun }: CleanUpOptions = {}): Promise<CleanUp> {
  const report: CleanUp = { removed: [], kept: [] };
  const note = (what: string, why?: string) => (why ? report.kept.push({ what, why }) : report.removed.push(what));
  const folder = worktreesFolder(repo);
  const checkouts = await listCheckouts(repo);
  const listed = checkouts.map(({ top }) => top).filter((top) => dirname(top) === folder);
  const entries = existsSync(folder) ? await readdir(folder, { withFileTypes: true }) : [];
  const onDisk = entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
  for (const top of new Set([...listed, ...onDisk])) {
    if (keep.includes(basename(top))) continue;
    const why = await reasonToStay(repo, top, listed.includes(top));
    if (!why && !dryRun) await removeWorktree(repo, top, listed.includes(top));
    note(top, why);
  }

  const held = checkouts.filter(({ top }) => !report.removed.includes(top)).map(({ branch }) => branch);
  const idle = checkouts.filter(({ top }) => keep.includes(basename(top))).map(({ branch }) => branch);
  const branches = await listBranches(repo, heads("rounds"));
  const own = branches.filter((branch) => ownRecord(repo, branch) || branch.startsWith("rounds/saved/"));
  const goals = own.filter((branch) => ownRecord(repo, branch)?.base);
  const homes = [...((await resolveRef(repo, "HEAD")) ? ["HEAD"] : []), ...goals.map(heads)];
  const merged = homes.length
    ? await listBranches(repo, ...homes.map((ref) => `--merged=${ref}`), heads("rounds"))
    : [];
  const spent: string[] = [];
  for (const branch of own.filter((name) => !keep.includes(name))) {
    const safe = goals.includes(branch) ? await isAncestor(repo, heads(branch), "HEAD") : merged.includes(branch);
    const why = held.includes(branch) ? "it is checked out" : safe ? undefined : "it has work that is not merged";
    if (!why) spent.push(heads(branch));
    if (!(why && safe && idle.includes(branch))) note(branch, why);
  }
  if (!dryRun) await deleteRefs(repo, spent);
  return report;
}

/** Forgets this workspace's snapshots. Its tasks that ran in place can then no longer be shown or undone. */
export async function removePrivateRefs(repo: Repo, { dryRun = false } = {}): Promise<string[]> {
  const listing = await git(repo.top, ["for-each-ref", "--format=%(refname)", privateRefs(repo)]);
  const refs = listing.split("\n").filter(Boolean);
  if (!dryRun) await deleteRefs(repo, refs);
  return refs;
}

async function reasonToStay(repo: Repo, top: string, listed: boolean): Promise<string | undefined> {
  if (!existsSync(top) || isBots(top)) return undefined;
  const record = listed && intactWorktree(top);
  if (!record)
    return !listed || readWorktree(top) ? "git no longer knows it, and it may hold uncommitted work" : undefined;
  const now = await uncommitted(repo, top, record);
  if (now.files.length > 0) return "it has uncommitted changes";
  const orphaned = !now.branch && (await listBranches(repo, `--contains=${now.head}`, "refs/heads")).length === 0;
  return orphaned ? "it has commits that are on no branch" : undefined;
}

async function removeWorktree(repo: Repo, top: string, listed: boolean): Promise<void> {
  for (const path of [`${top}.json`, top, `${top}.workspace`]) await rm(path, { recursive: true, force: true });
  if (listed) await gitWorktree(repo, ["remove", "--force", "--force", top]);
}

async function deleteRefs(repo: Repo, refs: string[]): Promise<void> {
  if (refs.length === 0) return;
  await git(repo.top, ["update-ref", "--stdin"], { input: refs.map((ref) => `delete ${ref}\n`).join("") });
}
