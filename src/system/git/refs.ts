import { heads, savedBranch } from "./branches.ts";
import { moveCheckout } from "./move-checkout.ts";
import type { Head } from "./places.ts";
import { type Repo, status } from "./repo.ts";
import { GitFailed, git, gitFailure, items, tryGit } from "./run.ts";
import { withoutGc } from "./without-gc.ts";

export interface Ref extends Head {
  /** The checkout of the user's that has this branch. */
  checkout?: string;
}

/** The refs at or below these full names. An annotated tag has its own id as `commit`, and no tree. */
export async function listRefs(repo: Repo, ...names: string[]): Promise<Map<string, Ref>> {
  const format = "--format=%(refname) %(objectname) %(tree) %(worktreepath)%00";
  const entries = items(await git(repo.top, ["for-each-ref", format, ...names]));
  return new Map(
    entries.map((entry) => {
      const [name = "", commit = "", tree = "", ...path] = entry.trimStart().split(" ");
      return [name, { commit, tree, checkout: path.join(" ") || undefined }];
    }),
  );
}

export const readBranch = async (repo: Repo, branch: string): Promise<Ref | undefined> =>
  (await listRefs(repo, heads(branch))).get(heads(branch));

export async function resolveHead(repo: Repo, from: string): Promise<Head> {
  const { code, stdout } = await tryGit(repo.top, ["rev-parse", `${from}^{commit}`, `${from}^{tree}`]);
  if (code !== 0) throw new GitFailed(`${repo.top}: the branch ${from} is gone. Put it back, or reopen its task.`);
  const [commit = "", tree = ""] = stdout.split("\n");
  return { commit, tree };
}

export interface BranchMove {
  branch: string;
  /** As it was last read. Unset for a branch that does not exist. */
  from?: Pick<Ref, "commit" | "checkout">;
  to: string;
}

/**
 * Moves branches of the bot's, in order. False if one is no longer where it was read, or if `git gc` has pruned the
 * commit. A checkout that has one follows it, as after `git pull`.
 */
export async function moveBranches(repo: Repo, reason: string, moves: BranchMove[]): Promise<boolean> {
  const [first, ...rest] = moves;
  if (!first) return true;
  if (!moves.some(({ from }) => from?.checkout)) return updateRefs(repo, reason, moves);
  const followed =
    first.from?.checkout && (await follow(repo, first.from.checkout, first.branch, first.from.commit, first.to));
  return (followed || (await updateRefs(repo, reason, [first]))) && moveBranches(repo, reason, rest);
}

/** Leaves a checkout's files and commit as they are, on a branch that the bot never moves. */
export async function moveOffBranch(checkout: string, branch: string, commit: string): Promise<void> {
  const saved = heads(savedBranch(branch, commit));
  await git(checkout, ["update-ref", saved, commit]);
  await git(checkout, ["symbolic-ref", "-m", `rounds: ${branch} has moved on`, "HEAD", saved]);
}

async function updateRefs(repo: Repo, reason: string, moves: BranchMove[]): Promise<boolean> {
  const args = ["update-ref", "-m", `rounds: ${reason}`, "--stdin"];
  const lines = moves.map(({ branch, from, to }) =>
    from ? `update ${heads(branch)} ${to} ${from.commit}\n` : `create ${heads(branch)} ${to}\n`,
  );
  const ran = await withoutGc(repo, () => tryGit(repo.top, args, { input: lines.join("") }));
  if (ran.code === 0) return true;
  const now = await listRefs(repo, ...moves.map(({ branch }) => heads(branch)));
  for (const { branch, from, to } of moves) {
    if (now.get(heads(branch))?.commit !== from?.commit) return false;
    if ((await tryGit(repo.top, ["cat-file", "-e", to])).code !== 0) return false;
  }
  throw gitFailure(repo.top, args, ran);
}

/**
 * Fast-forwards a checkout that has the branch. False if the branch still has to be moved. If the user's edits are in
 * the way, the checkout stays at its commit.
 */
async function follow(repo: Repo, top: string, branch: string, from: string, to: string): Promise<boolean> {
  const now = await status(top, []).catch(() => undefined);
  if (now?.branch !== branch || now.head !== from) return false;
  const gitDir = await git(top, ["rev-parse", "--absolute-git-dir"]);
  const obstacle = await moveCheckout({ ...repo, top, gitDir }, { from, to });
  if (obstacle) await moveOffBranch(top, branch, from);
  return !obstacle;
}
