import { existsSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { heads, ownRecord } from "./branches.ts";
import { gitWorktree, intactWorktree, listCheckouts, readWorktree, worktreesFolder } from "./places.ts";
import { queued } from "./queue.ts";
import { isAncestor, listBranches, type Repo, resolveRef, status } from "./repo.ts";
import { git } from "./run.ts";
import { privateRefs } from "./snapshot.ts";

export interface CleanUp {
  removed: string[];
  kept: { what: string; why: string }[];
}

/** Removes the worktrees and branches that hold nothing of their own. `keep` names worktrees and branches to pass over. */
export async function cleanUp(
  repo: Repo,
  { keep = [], keepWorktrees = false }: { keep?: string[]; keepWorktrees?: boolean } = {},
): Promise<CleanUp> {
  const report: CleanUp = { removed: [], kept: [] };
  const note = (what: string, why?: string) => (why ? report.kept.push({ what, why }) : report.removed.push(what));
  const folder = worktreesFolder(repo);
  const listed = (await listCheckouts(repo)).map(({ top }) => top).filter((top) => dirname(top) === folder);
  const entries = existsSync(folder) ? await readdir(folder, { withFileTypes: true }) : [];
  const onDisk = entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
  for (const top of new Set([...listed, ...onDisk])) {
    if (!keepWorktrees && !keep.includes(basename(top)))
      note(top, await queued(top, () => removeWorktree(repo, top, listed.includes(top))));
  }

  const held = (await listCheckouts(repo)).map(({ branch }) => branch);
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
    if (!(why && safe && keepWorktrees)) note(branch, why);
  }
  await deleteRefs(repo, spent);
  return report;
}

/** Forgets this workspace's snapshots. Its tasks that ran in place can then no longer be shown or undone. */
export async function removePrivateRefs(repo: Repo): Promise<void> {
  const refs = await git(repo.top, ["for-each-ref", "--format=%(refname)", privateRefs(repo)]);
  await deleteRefs(repo, refs.split("\n").filter(Boolean));
}

/** Returns the reason if it has to stay. */
async function removeWorktree(repo: Repo, top: string, listed: boolean): Promise<string | undefined> {
  if (existsSync(top) && !basename(top).startsWith("_")) {
    const record = listed && intactWorktree(top);
    if (!record && (!listed || readWorktree(top))) return "git no longer knows it, and it may hold uncommitted work";
    if (record) {
      const now = await status(top, [...repo.leftOut, ...record.copied]);
      if (now.files.length > 0) return "it has uncommitted changes";
      const orphaned = !now.branch && (await listBranches(repo, `--contains=${now.head}`, "refs/heads")).length === 0;
      if (orphaned) return "it has commits that are on no branch";
    }
  }
  for (const path of [`${top}.json`, top, `${top}.workspace`]) await rm(path, { recursive: true, force: true });
  if (listed) await gitWorktree(repo, ["remove", "--force", "--force", top]);
  return undefined;
}

async function deleteRefs(repo: Repo, refs: string[]): Promise<void> {
  if (refs.length === 0) return;
  await git(repo.top, ["update-ref", "--stdin"], { input: refs.map((ref) => `delete ${ref}\n`).join("") });
}
