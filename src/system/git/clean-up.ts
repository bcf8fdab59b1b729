import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { listFolder } from "../files/files.ts";
import { heads, ownRecord, usersBranch } from "./branches.ts";
import { changedPaths } from "./folder/changes.ts";
import { HELD } from "./folder/held-work.ts";
import { hasPrivateWork } from "./folder/private-repository.ts";
import { upgradeWorktrees } from "./folder/upgrade.ts";
import { intactWorktree, isBots, listWorktrees, readWorktree, worktreesFolder } from "./places.ts";
import { listRefs } from "./refs.ts";
import { isAncestor, listBranches, type Repo } from "./repo.ts";
import { git, isRefusal } from "./run.ts";
import { asSigned } from "./sign-goal.ts";
import { uncommitted } from "./uncommitted.ts";
import { removeWorktree } from "./worktree.ts";

export interface CleanUp {
  removed: string[];
  kept: { what: string; why: string }[];
}

export interface CleanUpOptions {
  /** Worktrees and branches to pass over. */
  keep?: string[];
  /** Returns the same report, and changes nothing. */
  dryRun?: boolean;
}

/** Removes the worktrees and branches that hold no unmerged or uncommitted work. */
export async function cleanUp(repo: Repo, { keep = [], dryRun }: CleanUpOptions = {}): Promise<CleanUp> {
  const report: CleanUp = { removed: [], kept: [] };
  const note = (what: string, why?: string) => (why ? report.kept.push({ what, why }) : report.removed.push(what));
  const folder = worktreesFolder(repo);
  await upgradeWorktrees(repo);
  const onDisk = listFolder(folder).flatMap((entry) => (entry.isDirectory() ? [join(folder, entry.name)] : []));
  for (const top of new Set([...listWorktrees(repo), ...onDisk].sort())) {
    if (keep.includes(basename(top))) continue;
    const why = await removeIfSpent(repo, top, dryRun).catch(whyNotCleaned);
    note(top, why);
  }

  const refs = await listRefs(repo, heads("rounds"));
  const branches = [...refs.keys()].map((ref) => ref.slice(heads("").length));
  const staying = listWorktrees(repo).filter((top) => !report.removed.includes(top));
  const held = [
    ...staying.map((top) => readWorktree(top)?.branch),
    ...branches.filter((branch) => refs.get(heads(branch))?.checkout),
  ];
  const idle = staying.filter((top) => keep.includes(basename(top))).map((top) => readWorktree(top)?.branch);
  const own = branches.filter((branch) => ownRecord(repo, branch) || branch.startsWith("rounds/saved/"));
  const goals = own.filter((branch) => ownRecord(repo, branch)?.base);
  const users = await usersBranch(repo);
  const homes = [...(users ? [users] : []), ...goals.map(heads)];
  const merged = homes.length
    ? await listBranches(repo, ...homes.map((ref) => `--merged=${ref}`), heads("rounds"))
    : [];
  const spent: string[] = [];
  for (const branch of own.filter((name) => !keep.includes(name))) {
    const safe = goals.includes(branch)
      ? !!users && (await isAncestor(repo, asSigned(repo, refs.get(heads(branch))?.commit ?? ""), users))
      : merged.includes(branch);
    const why = held.includes(branch) ? "it is checked out" : safe ? undefined : "it has work that is not merged";
    if (!why) spent.push(branch);
    else if (!(safe && idle.includes(branch))) note(branch, why);
  }
  const refused = dryRun ? undefined : await deleteRefs(repo, spent.map(heads)).then(() => undefined, whyNotCleaned);
  for (const branch of spent) note(branch, refused);
  return report;
}

/** Clean-up follows a landing or a run that has succeeded, so a refusal must not fail the command. */
function whyNotCleaned(error: unknown): string {
  if (!isRefusal(error)) throw error;
  return `it could not be cleaned up (${oneLine(error.message, 200)})`;
}

/** Returns why it stays, if it does. */
async function removeIfSpent(repo: Repo, top: string, dryRun?: boolean): Promise<string | undefined> {
  const why = await reasonToStay(repo, top);
  if (!why && !dryRun) await removeWorktree(top);
  return why;
}

async function reasonToStay(repo: Repo, top: string): Promise<string | undefined> {
  if (top.endsWith(HELD)) return "it has work in a submodule or a nested repository, which no commit holds";
  if (!existsSync(top) || isBots(top)) return undefined;
  const record = intactWorktree(top);
  if (!record) return "it is no longer a worktree, and may hold uncommitted work";
  const now = await uncommitted(repo, top, record);
  if ([...changedPaths(now), ...now.nested, ...now.submodules].length > 0) return "it has uncommitted changes";
  return hasPrivateWork(top) ? "it has a stash or a branch of its own" : undefined;
}

async function deleteRefs(repo: Repo, refs: string[]): Promise<void> {
  if (refs.length === 0) return;
  await git(repo.top, ["update-ref", "--stdin"], { input: refs.map((ref) => `delete ${ref}\n`).join("") });
}
