import { join } from "node:path";
import { readOrEmpty, replaceFile } from "../files/files.ts";
import { heads, ownRecord, recordBranch } from "./branches.ts";
import { listRefs, moveBranches } from "./refs.ts";
import type { Repo } from "./repo.ts";
import { git } from "./run.ts";
import { type Attendance, commitSigned, readCommit, signsCommits, treeArguments } from "./signing.ts";

export interface SignOptions extends Attendance {
  /** Commits that a remote has. They are never replaced, and neither is one on a branch of the user's. */
  published?: string[];
}

/**
 * Signs the commits of a goal that were made while the user's key was locked, and returns what `tip` has become. The
 * goal's branch and its tasks' move to the signed commits, as after `git rebase --gpg-sign`.
 */
export async function signGoal(repo: Repo, goal: string, tip: string, options: SignOptions = {}): Promise<string> {
  if (!(await signsCommits(repo))) return tip;
  const all = await listRefs(repo, heads(goal), heads("rounds/task"));
  const branches = [...all]
    .map(([name, from]) => ({ branch: name.slice(heads("").length), from }))
    .filter(({ branch }) => ownRecord(repo, branch));
  const users = ["--exclude=rounds/*", "--exclude=dropped/*", "--branches", "--remotes", ...(options.published ?? [])];
  const oldestFirst = async (...tips: string[]): Promise<string[]> =>
    (await git(repo.top, ["rev-list", "--reverse", "--topo-order", ...tips, "--not", ...users, "--"])).split("\n");

  const copies = new Map<string, string>();
  const copyOf = (commit: string): string => copies.get(commit) ?? commit;
  const copy = async (commits: string[], sign: boolean): Promise<void> => {
    for (const commit of commits.filter((commit) => commit && !copies.has(commit))) {
      const { tree, parents, isSigned, ...same } = await readCommit(repo, commit);
      if (!parents.some((parent) => copies.has(parent)) && (isSigned || !sign)) continue;
      const args = treeArguments(tree, parents.map(copyOf));
      const made = sign
        ? commitSigned(repo, args, { ...same, ...options })
        : git(repo.top, ["commit-tree", ...args], same);
      copies.set(commit, await made);
    }
  };
  await copy(await oldestFirst(heads(goal)), true);
  if (copies.size === 0) return asSigned(repo, tip);
  // Drafts follow unsigned, so that an open task still builds on the goal's branch.
  await copy(await oldestFirst(...branches.map(({ from }) => from.commit)), false);

  const moves = branches
    .map((move) => ({ ...move, to: copyOf(move.from.commit) }))
    .filter(({ from, to }) => from.commit !== to);
  if (!(await moveBranches(repo, "sign", moves))) return signGoal(repo, goal, tip, options);
  for (const [commit, signed] of copies) recordCopy(repo, commit, signed);
  for (const { branch } of branches) {
    const { base, began, delivered, hooked, merged, ...rest } = ownRecord(repo, branch) ?? {};
    recordBranch(repo, branch, {
      ...rest,
      base: base && copyOf(base),
      began: began && copyOf(began),
      delivered: delivered && copyOf(delivered),
      hooked: hooked && copyOf(hooked),
      merged: merged?.map(copyOf),
    });
  }
  return copyOf(tip);
}

/** The commit that now stands for one which the journal names: itself, unless it was signed or replayed. */
export function asSigned(repo: Repo, commit: string): string {
  const copy = readOrEmpty(copyRecord(repo, commit));
  return copy ? asSigned(repo, copy) : commit;
}

export const recordCopy = (repo: Repo, commit: string, copy: string): void =>
  replaceFile(copyRecord(repo, commit), copy);

const copyRecord = (repo: Repo, commit: string): string => join(repo.commonDir, "rounds", "signed", commit);
