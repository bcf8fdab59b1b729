import { existsSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { digest } from "../files/digest.ts";
import { queued } from "../queued.ts";
import { heads, ownRecord, recordBranch, refuseIfShared, setAside } from "./branches.ts";
import { saveWork } from "./commit-work.ts";
import { copyFiles, filesToCopy } from "./copy-files.ts";
import { unresolvedIn } from "./drafts.ts";
import { identity, PATCH } from "./objects.ts";
import { fromProject } from "./paths.ts";
import {
  checkedOut,
  gitWorktree,
  intactWorktree,
  isBots,
  listCheckouts,
  readWorktree,
  worktreesFolder,
  worktreeTop,
  writeWorktree,
} from "./places.ts";
import { type Repo, resolveRef, resolveRefs } from "./repo.ts";
import { git, gitFailure, items, tryGit } from "./run.ts";
import { changedAt } from "./uncommitted.ts";

export interface WorktreeOptions {
  /** An agent. A name that starts with `_` is the bot's own, and what is left in it is thrown away. */
  name: string;
  /** Made at `from` if it is new. Without it the worktree is detached at `from`. */
  branch?: string;
  from: string;
  copy: string[];
  /** The shell line that prepares it, or a way to find that there. It is due again when it or a lockfile changes. */
  setup?: string | ((path: string) => Promise<string | undefined>);
}

export interface Worktree {
  /** The project's folder inside the worktree. */
  path: string;
  needsSetup: boolean;
  setup?: string;
}

const LOCKFILES = [
  "*.lock",
  "*.lockb",
  "*.lockfile",
  "*[-.]lock.*",
  "*shrinkwrap.json",
  "*go.sum",
  "*requirements*.txt",
  // Where a project keeps no lockfile, these name its dependencies.
  "*package.json",
  "*pyproject.toml",
  "*setup.py",
  "*setup.cfg",
];

export async function openWorktree(repo: Repo, options: WorktreeOptions): Promise<Worktree> {
  const { name, branch } = options;
  if (name !== basename(name) || /^\.*$/.test(name)) throw new Failure(`"${name}" cannot name a worktree.`);
  const top = join(worktreesFolder(repo), name);
  // Git reads a starting point once for the files and once for the branch, and a goal may move in between.
  const [checkouts, [from, tip], copied] = await Promise.all([
    listCheckouts(repo),
    resolveRefs(repo, [options.from, ...(branch ? [heads(branch)] : [])]),
    filesToCopy(repo, options.copy),
  ]);
  if (!from) throw new Failure(`${repo.top}: the branch ${options.from} is gone. Put it back, or reopen its task.`);
  const resumed = Boolean(branch && tip && ownRecord(repo, branch));
  if (branch && tip && !resumed) await retireBranch(repo, branch);
  else if (branch) {
    const holders = checkouts.filter((checkout) => checkout.branch === branch && checkout.top !== top);
    for (const holder of holders) await release(repo, holder.top, branch);
  }

  return queued(top, async () => {
    const listed = checkouts.find((checkout) => checkout.top === top);
    const record = listed && intactWorktree(top);
    if (!(record && resumed && listed.branch === branch)) {
      if (!record) await create(repo, top, from);
      else if (!isBots(top)) await saveWork(repo, top);
      if (branch && !resumed) recordBranch(repo, branch);
      const target = !branch ? ["--detach", from] : resumed ? [branch] : ["--no-track", "-B", branch, from];
      // With this flag git does not read the other worktrees' entries, which may be half written.
      await git(top, ["checkout", "--quiet", "--force", "--ignore-other-worktrees", ...target, "--"]);
      if (record && isBots(top)) await git(top, ["clean", "-ffdq", ...sparing(record.setUpFiles)]);
    }
    const path = join(top, repo.prefix);
    await mkdir(path, { recursive: true });
    const setup = typeof options.setup === "function" ? await options.setup(path) : options.setup;
    const listing = setup && (await git(top, ["ls-files", "--stage", "--", ...LOCKFILES]));
    const lockfiles = digest(`${setup}\n${listing}`);
    // Recorded first, so that a copy is never taken for work.
    writeWorktree(top, { ...record, branch, lockfiles, copied: [...new Set([...(record?.copied ?? []), ...copied])] });
    await copyFiles(repo, top, copied);
    return { path, setup, needsSetup: record?.setUp !== lockfiles };
  });
}

/** Notes what `setup` left, so that it is not taken for work, and whether it passed. */
export async function markSetUp(path: string, passed = true): Promise<void> {
  const top = worktreeTop(path);
  const record = top && intactWorktree(top);
  if (!top || !record) return;
  const untracked = async (...flags: string[]) =>
    items(await git(top, ["ls-files", "--others", "--exclude-standard", "-z", ...flags]));
  const [setUpFiles, each] = await Promise.all([untracked("--directory"), untracked()]);
  const setUpAt = each.reduce((newest, file) => Math.max(newest, changedAt(top, file) ?? 0), 0);
  writeWorktree(top, { ...record, setUp: passed ? record.lockfiles : undefined, setUpFiles, setUpAt });
}

/** Merges a goal's branch, or one commit, into the worktree's. Conflicts stay in the files, and `commitWork` concludes the merge. */
export async function catchUp(
  repo: Repo,
  path: string,
  to: string | { commit: string },
): Promise<{ conflicts: string[] }> {
  const top = worktreeTop(path);
  if (!top || !intactWorktree(top)) throw new Failure(`${path}: this worktree is gone. The next turn makes it again.`);
  return queued(top, async () => {
    await saveWork(repo, top);
    const unresolved = unresolvedIn(await git(top, ["log", "-1", "--format=%B"]));
    if (unresolved.length > 0) return { conflicts: unresolved };
    // A commit may be on no goal's branch any more, and moving on to it would make its history look like drafts.
    const source = typeof to === "string" ? ["--ff", heads(to)] : ["--no-ff", to.commit];
    const args = ["merge", "--quiet", "--no-commit", "--strategy=ort", ...source];
    const merge = await tryGit(top, args, { env: await identity(repo) });
    if (merge.code === 0) return { conflicts: [] };
    const conflicts = items(await git(top, ["diff", "--name-only", "--diff-filter=U", "-z"]));
    if (conflicts.length === 0) throw gitFailure(top, args, merge);
    return { conflicts: fromProject(repo, conflicts) };
  });
}

/** What `branch` changed since it parted from `base`. */
export async function branchDiff(repo: Repo, base: string, branch: string): Promise<string> {
  const diff = await git(repo.top, [...PATCH, "--merge-base", base, branch, "--"]);
  return diff && `${diff}\n`;
}

/** Frees a branch's name. All that was on it, or uncommitted in its worktree, is kept under another. */
export async function retireBranch(repo: Repo, branch: string): Promise<void> {
  if (!(await resolveRef(repo, heads(branch)))) return;
  const tip = await releaseBranch(repo, branch);
  if (tip) await setAside(repo, branch, tip);
}

/** Takes a branch out of the worktree that has it, with what was uncommitted there, and returns its tip. */
export async function releaseBranch(repo: Repo, branch: string): Promise<string | undefined> {
  const holders = (await listCheckouts(repo)).filter((checkout) => checkout.branch === branch);
  refuseIfShared(repo, branch);
  for (const holder of holders) await release(repo, holder.top, branch);
  return resolveRef(repo, heads(branch));
}

/** Puts the commit that passed the hooks in the place of a released branch's drafts. */
export async function replaceDrafts(repo: Repo, branch: string, tip: string, path: string): Promise<void> {
  const hooked = await git(path, ["rev-parse", "HEAD"]);
  await git(repo.top, ["update-ref", "-m", "rounds: redo drafts", heads(branch), hooked, tip]);
  recordBranch(repo, branch, { hooked });
}

async function release(repo: Repo, top: string, branch: string): Promise<void> {
  if (!existsSync(top)) return;
  if (dirname(top) !== worktreesFolder(repo)) throw checkedOut(branch, top);
  await queued(top, async () => {
    const record = intactWorktree(top);
    if (record?.branch !== branch) return;
    await saveWork(repo, top);
    await git(top, ["checkout", "--quiet", "--detach"]);
    writeWorktree(top, { ...record, branch: undefined });
  });
}

async function create(repo: Repo, top: string, from: string): Promise<void> {
  // A worktree that git no longer knows may hold uncommitted work. One that was never finished holds none.
  const used = readWorktree(top) && existsSync(top) && !isBots(top);
  if (used) await rename(top, `${top}.rescued-${Date.now()}`);
  await Promise.all([top, `${top}.json`].map((path) => rm(path, { recursive: true, force: true })));
  await mkdir(dirname(top), { recursive: true });
  await writeFile(`${top}.workspace`, repo.workspace);
  await gitWorktree(repo, ["add", "--quiet", "--force", "--force", "--no-checkout", "--detach", top, from]);
}

function sparing(paths: string[] = []): string[] {
  return paths.map((path) => `--exclude=/${path.replaceAll(/[*?[\\ ]/g, "\\$&")}`);
}
