import { join } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { linkStats } from "../files/untrusted.ts";
import { queued } from "../queued.ts";
import { isSecretFile } from "../secrets/secret-files.ts";
import { checkedOut, heads, isMerged, ownRecord, recordBranch } from "./branches.ts";
import { wasCopied } from "./copied-work.ts";
import { filesToCopy } from "./copy-files.ts";
import { alwaysIgnored, isBelow } from "./folder/not-work.ts";
import { advanceGoal } from "./land-task.ts";
import { refuseLeaks } from "./leaks.ts";
import { commitTree, filesBetween, filesOf } from "./objects.ts";
import { excluding, fromProject, literal } from "./paths.ts";
import { withIndexCopy } from "./private-index.ts";
import { readBranch } from "./refs.ts";
import { conflictsFirst, dirtyFiles, type Repo, resolveRef, status } from "./repo.ts";
import { GitFailed, git, items } from "./run.ts";
import { signedIfUnlocked } from "./signing.ts";
import { retireBranch } from "./worktree.ts";

export interface GoalOptions {
  /** Whether a branch that is made now takes these uncommitted files along. */
  takeChanges: boolean | ((files: string[]) => Promise<boolean>);
  /** Never taken along. */
  copy?: string[];
  /** Whether open tasks have begun from the branch as it is. */
  inUse?: boolean;
  /** Called with the untracked files that are too large to take along, named from the project. */
  onTooLarge?(files: string[]): void;
}

/** GitHub warns of a file over this size, and refuses a push with one of twice the size. */
export const LARGEST_TAKEN_MB = 50;

export const isTooLargeToTake = (path: string): boolean => (linkStats(path)?.size ?? 0) > LARGEST_TAKEN_MB * 2 ** 20;

/**
 * Prepares a goal's branch for more work, and returns its base commit. A branch with no unlanded work restarts from the
 * user's branch.
 */
export function startGoal(repo: Repo, goal: string, options: GoalOptions): Promise<string> {
  return queued(`${repo.commonDir} start ${goal}`, async () => {
    const [branch, users] = await Promise.all([ownRecord(repo, goal) && readBranch(repo, goal), checkedOut(repo)]);
    const tip = branch?.commit;
    if (!users)
      throw new Failure(`${repo.top}: worktrees need a commit to start from, and there is none. Make one first.`);
    const record = tip ? ownRecord(repo, goal) : undefined;
    if (!tip || !record?.base) return begin(repo, goal, users, options);

    // Having the goal's branch checked out does not count as having merged it.
    const looking = branch?.checkout === repo.top;
    const merged = await isMerged(repo, tip);
    const isSpent = merged || tip === record.base || tip === record.delivered;
    if (!options.inUse && !looking && (isSpent || (await wasCopied(repo, tip, users.head))))
      return begin(repo, goal, users, options);
    if (merged && (await advanceGoal(repo, goal, { commit: users.head, base: tip }))) {
      recordBranch(repo, goal, { base: users.head, began: users.head, from: users.branch });
      return users.head;
    }
    recordBranch(repo, goal, { ...record, delivered: undefined });
    return record.base;
  });
}

async function begin(
  repo: Repo,
  goal: string,
  { head, branch: from }: { head: string; branch?: string },
  { takeChanges, copy = [], onTooLarge }: GoalOptions,
): Promise<string> {
  const copied = await filesToCopy(repo, copy);
  const dirty = takeChanges ? await dirtyFiles(repo, copied) : [];
  const takes = dirty.length > 0 && (typeof takeChanges === "boolean" ? takeChanges : await takeChanges(dirty));
  const base = takes ? await commitChanges(repo, head, [...repo.leftOut, ...copied], onTooLarge) : head;
  await retireBranch(repo, goal);
  recordBranch(repo, goal, { base, tookChanges: base !== head, from, began: head });
  await git(repo.top, ["update-ref", "-m", "rounds: start goal", heads(goal), base, ""]).catch(async (error) => {
    if (!(await resolveRef(repo, heads("rounds")))) throw error;
    throw new GitFailed(
      `Git cannot make ${goal} while you have a branch named rounds. Rename it, and run again: git branch -m rounds my-rounds`,
    );
  });
  return base;
}

async function commitChanges(
  repo: Repo,
  head: string,
  named: string[],
  onTooLarge: GoalOptions["onTooLarge"],
): Promise<string> {
  const [{ untracked, staged }, { files, unmerged }] = await Promise.all([
    newFiles(repo, head),
    status(repo.top, named),
  ]);
  if (unmerged.length > 0) throw conflictsFirst(repo, "Your changes cannot be taken along", unmerged);
  const added = [...untracked, ...staged];
  // A repository inside the checkout would be committed as a link to nothing.
  const unfit = added.filter((file) => isSecretFile(file) || file.endsWith("/"));
  const tooLarge = untracked.filter((file) => isTooLargeToTake(join(repo.top, file)) && files.includes(file));
  if (tooLarge.length > 0) onTooLarge?.(fromProject(repo, tooLarge));
  const leftOut = [...named, ...unfit, ...tooLarge, ...(await localOnly(repo, head, added))];
  const tree = await withIndexCopy(repo, join(repo.gitDir, "index"), async (env) => {
    await git(repo.top, ["add", "--all", "--sparse", "--", ...excluding(leftOut)], { env });
    if (leftOut.length > 0) await git(repo.top, ["reset", "--quiet", head, "--", ...leftOut.map(literal)], { env });
    return git(repo.top, ["write-tree"], { env });
  });
  if (tree === (await git(repo.top, ["rev-parse", `${head}^{tree}`]))) return head;
  await refuseLeaks(repo, await filesBetween(repo, head, tree), head);
  return signedIfUnlocked(repo, await commitTree(repo, tree, [head], "Take along uncommitted changes"));
}

/** The untracked files, and those that are staged for the first time. */
async function newFiles({ top }: Repo, head: string): Promise<{ untracked: string[]; staged: string[] }> {
  const [untracked, staged] = await Promise.all([
    git(top, ["ls-files", "--others", "--exclude-standard", "-z"]),
    git(top, ["diff-index", "--cached", "--name-only", "--diff-filter=A", "-z", head, "--"]),
  ]);
  return { untracked: items(untracked), staged: items(staged) };
}

/** The folders of installed packages and the personal settings among the new files, which the project fails to ignore. */
async function localOnly(repo: Repo, head: string, added: string[]): Promise<string[]> {
  if (added.length === 0) return [];
  const patterns = alwaysIgnored((await filesOf(repo, head)).join("\n")).map((pattern) => `--exclude=${pattern}`);
  const found = items(await git(repo.top, ["ls-files", "--others", "--ignored", "--directory", "-z", ...patterns]));
  return found.filter((path) => added.some((file) => isBelow(file, path)));
}
