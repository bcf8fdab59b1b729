import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { digest } from "../files/digest.ts";
import { listFolder } from "../files/files.ts";
import { deleteInBackground } from "../files/trash.ts";
import { linkStats, makeFolderIn, vacateIn } from "../files/untrusted.ts";
import { queued } from "../queued.ts";
import { heads, ownRecord, recordBranch, refuseIfShared, setAside } from "./branches.ts";
import { saveWork } from "./commit-work.ts";
import { copyFiles, filesToCopy } from "./copy-files.ts";
import { noteBuildOutput, removeBuildOutput } from "./folder/build-output.ts";
import { noteByProducts } from "./folder/by-products.ts";
import { checkOut, showRepository, USERS_REFS } from "./folder/check-out.ts";
import { copyGeneratedHooks } from "./folder/commit-hooks.ts";
import { listDependencies } from "./folder/dependencies.ts";
import { disownHeldWork, shelveHeldWork } from "./folder/held-work.ts";
import { copyInstructions } from "./folder/instructions.ts";
import { choosePort } from "./folder/port.ts";
import { upgradeWorktrees } from "./folder/upgrade.ts";
import { PATCH } from "./objects.ts";
import {
  type Head,
  headOf,
  intactWorktree,
  isBots,
  listWorktrees,
  readWorktree,
  updateWorktree,
  type WorktreeRecord,
  worktreesFolder,
  worktreeTop,
} from "./places.ts";
import { listRefs, moveBranches, moveOffBranch, type Ref, readBranch, resolveHead } from "./refs.ts";
import type { Repo } from "./repo.ts";
import { GitFailed, git } from "./run.ts";
import { unlinkNodeModules } from "./unrecorded.ts";

export interface WorktreeOptions {
  /** An agent. A name that starts with `_` is the bot's own, and what is left in it is thrown away. */
  name: string;
  /** Made at `from` if it is new. Without it the worktree is detached at `from`. */
  branch?: string;
  /** A name, or a commit whose tree is known. */
  from: string | Head;
  copy: string[];
  /** The shell line that prepares it, or a way to find that there. It is due again when it, a lockfile or a manifest changes. */
  setup?: string | ((path: string) => Promise<string | undefined>);
  /** Whether an agent will work there, and needs the project's instructions. By default, unless it is the bot's own. */
  forAgent?: boolean;
  /** In the bot's own: build output is kept only if it is this tree's. By default, the tree of `from`. */
  builtFrom?: string;
}

export interface Worktree {
  /** The project's folder inside the worktree. */
  path: string;
  needsSetup: boolean;
  setup?: string;
}

/** A worktree saved this recently is assumed to be unedited. If it was edited, the edit counts for the next task. */
const JUST_MS = 3000;

export async function openWorktree(repo: Repo, options: WorktreeOptions): Promise<Worktree> {
  const { name, branch, from } = options;
  if (name !== basename(name) || /^\.*$/.test(name)) throw new Failure(`"${name}" cannot name a worktree.`);
  const top = join(worktreesFolder(repo), name);
  await upgradeWorktrees(repo);
  if (branch) await release(repo, branch, top);

  return queued(top, async () => {
    const copied = await filesToCopy(repo, options.copy);
    let refs = await listRefs(repo, ...USERS_REFS);
    const start = refs.get(heads(branch ?? "")) ?? (typeof from === "string" ? refs.get(heads(from)) : undefined);
    if (!wasJustSavedAs(top, start?.tree)) {
      const was = headOf(top);
      await reuseOrCreate(repo, top, branch, refs.get(heads(branch ?? "")));
      if (was && was !== headOf(top)) refs = await listRefs(repo, ...USERS_REFS);
    }
    const head = await startOf(repo, options, refs);
    const before = intactWorktree(top);
    const stays = before && !isBots(top) && before.head.commit === head.commit && before.branch === branch;
    const record = stays
      ? updateWorktree(top, await listDependencies(repo, top, before, head.tree))
      : await checkOut(repo, top, head, branch);
    if (isBots(top)) await removeBuildOutput(repo, top, options.builtFrom ?? head.tree);

    const port = record.port ?? (await choosePort(() => listWorktrees(repo).map((other) => readWorktree(other)?.port)));
    // Record them before copying, so that a crash cannot leave a copy that counts as work.
    const now = updateWorktree(top, {
      checkout: repo.top,
      savedAt: undefined,
      port,
      copied: [...new Set([...record.copied, ...copied])],
    });
    copyFiles(repo, top, copied);
    if (options.forAgent ?? !isBots(top)) {
      await copyInstructions(repo, top, now);
      await copyGeneratedHooks(repo, top);
    }
    if (isBots(top)) vacateIn(top, ".git");
    await showRepository(repo, top, { commit: head.commit, branch, refs });
    const path = makeFolderIn(top, repo.prefix);
    const setup = typeof options.setup === "function" ? await findSetup(top, now, path, options.setup) : options.setup;
    const setUpDue = digest(`${setup}\n${now.lockfiles}`);
    if (setUpDue !== now.setUpDue) updateWorktree(top, { setUpDue });
    return { path, setup, needsSetup: now.setUp !== setUpDue };
  });
}

/** Fast path: when one turn directly follows another on the same files, no scan or checkout is needed. */
function wasJustSavedAs(top: string, tree?: string): boolean {
  const { head, savedAt = 0, held = [], gitlinks = [] } = intactWorktree(top) ?? {};
  return !!head && head.tree === tree && Date.now() - savedAt < JUST_MS && held.length + gitlinks.length === 0;
}

/** Detection walks the project, so it is repeated only when a manifest changes or, in Python, a test does. */
async function findSetup(
  top: string,
  { found, lockfiles, python, listed }: WorktreeRecord,
  path: string,
  find: (path: string) => Promise<string | undefined>,
): Promise<string | undefined> {
  const key = python ? listed : lockfiles;
  if (found && found.key === key) return found.setup;
  const setup = await find(path);
  updateWorktree(top, { found: { key, setup } });
  return setup;
}

/** Runs `setup`, which throws if it fails, in a worktree that was just opened. What it leaves is not taken for work. */
export async function setUpWorktree(repo: Repo, path: string, setup: () => Promise<void>): Promise<void> {
  const top = worktreeTop(path) ?? path;
  const { setUpDue } = updateWorktree(top, { settingUp: true, setUp: undefined });
  // Through a symlinked `node_modules`, `npm ci` would empty the user's own folder.
  unlinkNodeModules(repo, top);
  await setup()
    .then(() => unlinkNodeModules(repo, top))
    .finally(() => noteByProducts(repo, top));
  if (isBots(top)) await noteBuildOutput(repo, top);
  updateWorktree(top, { setUp: setUpDue });
}

/** What `branch` changed since it parted from `base`. */
export async function branchDiff(repo: Repo, base: string, branch: string): Promise<string> {
  const diff = await git(repo.top, [...PATCH, "--merge-base", base, branch, "--"]);
  return diff && `${diff}\n`;
}

/** Frees a branch's name. All that was on it, or uncommitted in its worktree, is kept under another. */
export async function retireBranch(repo: Repo, branch: string): Promise<void> {
  await upgradeWorktrees(repo);
  await release(repo, branch);
  const tip = await readBranch(repo, branch);
  if (tip) await freeName(repo, branch, tip);
}

/** Takes a branch out of the worktree that has it, with what was uncommitted there, and returns its tip. */
export async function releaseBranch(repo: Repo, branch: string): Promise<string | undefined> {
  await upgradeWorktrees(repo);
  refuseIfShared(repo, branch);
  await release(repo, branch);
  return (await readBranch(repo, branch))?.commit;
}

/** Puts the commit that passed the hooks in the place of a released branch's drafts, unless the branch has moved. */
export async function replaceDrafts(repo: Repo, branch: string, tip: string, path: string): Promise<void> {
  const [hooked, from] = [headOf(path), await readBranch(repo, branch)];
  if (hooked && from?.commit === tip && (await moveBranches(repo, "redo drafts", [{ branch, from, to: hooked }])))
    recordBranch(repo, branch, { ...ownRecord(repo, branch), hooked });
}

/** Removes a worktree and all that the bot keeps beside it. */
export async function removeWorktree(top: string): Promise<void> {
  const beside = /^\.(index(-\w+)?(\.lock)?|ignore|workspace)$/;
  const names = listFolder(dirname(top)).map(({ name }) => join(dirname(top), name));
  const own = names.filter((path) => path.startsWith(top) && beside.test(path.slice(top.length)));
  await rm(`${top}.json`, { force: true });
  if (isLarge(top)) deleteInBackground(top);
  for (const path of [top, ...own]) await rm(path, { recursive: true, force: true });
}

/**
 * Deleting thousands of files takes longer than a landing. The count is estimated from the index, at 100 bytes a file.
 */
const isLarge = (top: string): boolean =>
  (linkStats(`${top}.index`)?.size ?? 0) > 50_000 ||
  ["node_modules", ".venv", "target"].some((name) => linkStats(join(top, name)));

/** The commit to check out. A branch that this workspace has not made yet is made here. */
async function startOf(repo: Repo, { branch, from }: WorktreeOptions, refs: Map<string, Ref>): Promise<Head> {
  const tip = branch && refs.get(heads(branch));
  if (tip && ownRecord(repo, branch)) return { commit: tip.commit, tree: tip.tree };
  const { commit, tree } = typeof from === "string" ? (refs.get(heads(from)) ?? (await resolveHead(repo, from))) : from;
  if (!branch) return { commit, tree };
  if (tip) await freeName(repo, branch, tip);
  recordBranch(repo, branch, { hooked: commit });
  if (await moveBranches(repo, "start task", [{ branch, to: commit }])) return { commit, tree };
  throw new GitFailed(`${branch} was made by something else while rounds was making it.`);
}

async function freeName(repo: Repo, branch: string, tip: Ref): Promise<void> {
  refuseIfShared(repo, branch);
  if (tip.checkout) await moveOffBranch(tip.checkout, branch, tip.commit);
  disownHeldWork(worktreesFolder(repo), branch);
  await setAside(repo, branch, tip.commit);
}

/** Saves the work of any worktree but `except` that has this branch, and detaches it. */
async function release(repo: Repo, branch: string, except?: string): Promise<void> {
  for (const top of listWorktrees(repo).filter((top) => top !== except && readWorktree(top)?.branch === branch)) {
    await queued(top, async () => {
      if (readWorktree(top)?.branch !== branch) return;
      if (!(await saveWork(repo, top))) return rescue(top);
      const record = intactWorktree(top);
      if (record) shelveHeldWork(top, record);
      updateWorktree(top, { branch: undefined });
    });
  }
}

/** Reuses or creates a worktree that can be given `branch` without losing work. */
async function reuseOrCreate(repo: Repo, top: string, branch?: string, tip?: Ref): Promise<void> {
  const record = readWorktree(top);
  // On the same branch the files stay as they are, and the agent can fix what could not be committed.
  const stays = tip && record?.branch === branch && record?.head?.commit === tip.commit;
  if (intactWorktree(top) && (isBots(top) || (await saveWork(repo, top)) || stays)) return;
  // A worktree whose checkout was interrupted holds no work, and the next checkout repairs it.
  if (record?.checkout && !record.head && existsSync(top) && existsSync(`${top}.index`)) return;
  await rescue(top);
  mkdirSync(top, { recursive: true });
  writeFileSync(`${top}.workspace`, repo.workspace);
}

/** Abandons a worktree. If it may hold uncommitted work, its files are kept under another name. */
async function rescue(top: string): Promise<void> {
  const record = readWorktree(top);
  if (record && (record.head || !record.checkout) && existsSync(top) && !isBots(top))
    renameSync(top, `${top}.rescued-${Date.now()}`);
  await removeWorktree(top);
}
