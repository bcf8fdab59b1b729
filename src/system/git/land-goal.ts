import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { checkedOut, hasBranches, heads, homeBranch, ownRecord, recordBranch, usersBranch } from "./branches.ts";
import { wasCopied } from "./copied-work.ts";
import { commitsIn, noGoal } from "./land-task.ts";
import { moveCheckout, type Obstacle } from "./move-checkout.ts";
import { commitTree, type Merge, mergeCommits, mergeTrees } from "./objects.ts";
import { fromProject } from "./paths.ts";
import { droppedStart, recordReplay, replayGoal } from "./replay-goal.ts";
import { isAncestor, listBranches, type Repo, resolveRef } from "./repo.ts";
import { git, tryGit } from "./run.ts";
import type { Attendance } from "./signing.ts";
import { awaitCheckout } from "./uninterrupted.ts";
import { commitAsUser, fastForwards } from "./user-commit.ts";

export interface Preview {
  tip: string;
  /** The tasks that it lands, oldest first, less those that were undone. */
  tasks: string[];
  /** One line each, oldest first: the short id and the subject. */
  commits: string[];
  stat: string;
  /** The branch that it would be merged into. */
  target: string;
}

export type Landing =
  { kind: "landed"; commit: string } | { kind: "nothing" } | { kind: "conflict"; files: string[] } | Obstacle;

const UNDER_WAY = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"];

export async function previewLanding(repo: Repo, goal: string, upTo?: string): Promise<Preview> {
  const tip = upTo ?? (await goalTip(repo, goal));
  const shared = (await tryGit(repo.top, ["merge-base", "HEAD", tip])).stdout.trim();
  if (shared === tip && (await unlandedGoals(repo)).includes(goal))
    throw await switchBack(repo, `the work of ${goal}`, goal);
  const start = shared === ownRecord(repo, goal)?.began ? undefined : await droppedStart(repo, goal, tip);
  if (!shared && !start)
    throw new Failure(
      `${goal} shares no history with what is checked out. Switch to the branch that it began from, then land again.`,
    );
  const [log, stat, branch, isCopied] = await Promise.all([
    commitsIn(repo, `${start ?? "HEAD"}..${tip}`).then((commits) => commits.reverse()),
    git(repo.top, ["diff-tree", "-r", "-M", "--stat", "--merge-base", start ?? "HEAD", tip, "--"]),
    git(repo.top, ["branch", "--show-current"]),
    wasCopied(repo, tip, "HEAD"),
  ]);
  const verbs = new Map(log.flatMap(({ trailer }) => (trailer ? [[trailer.task, trailer.verb]] : [])));
  const tasks = [...verbs].filter(([, verb]) => verb === "Task").map(([task]) => task);
  const commits = isCopied || tip === ownRecord(repo, goal)?.base ? [] : log.map(({ line }) => line);
  return { tip, tasks, commits, stat, target: branch || "HEAD" };
}

/** Merges the goal into the user's branch. Unless it lands, the checkout is left exactly as it was. */
export async function landGoal(
  repo: Repo,
  goal: string,
  upTo?: string,
  { message, unattended }: { message?: string } & Attendance = {},
): Promise<Landing> {
  const [tip, { head, branch }] = await Promise.all([upTo ?? goalTip(repo, goal), readyBranch(repo)]);
  if (branch.startsWith("rounds/")) throw await switchBack(repo, branch, goal);
  const record = ownRecord(repo, goal);
  const base = (await tryGit(repo.top, ["merge-base", head, tip])).stdout.trim();
  if (tip === record?.base || base === tip) return { kind: "nothing" };

  const taken = record?.tookChanges ? record.base : undefined;
  const start = base === record?.began ? undefined : await droppedStart(repo, goal, tip);
  const replay = start && (await replayGoal(repo, { goal, start, tip, onto: head }, { unattended }));
  let commit = replay ? replay.commit : tip;
  const isAhead = !!replay || base === head;
  if (commit !== head && !(isAhead && (await fastForwards(repo)))) {
    const merge: Merge = isAhead
      ? { kind: "clean", tree: `${commit}^{tree}` }
      : await mergeGoal(repo, head, tip, taken);
    if (merge.kind === "conflict") return { kind: "conflict", files: fromProject(repo, merge.files) };
    message ??= `Merge branch '${goal}' into ${branch}`;
    commit = await commitAsUser(repo, { tree: merge.tree, parents: [head, commit], message, unattended });
  }
  const obstacle = await moveCheckout(repo, { from: head, to: commit, taken });
  if (obstacle) return { ...obstacle, files: fromProject(repo, obstacle.files) };
  if (replay) recordReplay(repo, goal, tip, replay);
  markDelivered(repo, goal, tip);
  return { kind: "landed", commit };
}

/** The merge commit that landing would make, on no branch. Undefined if its tree equals the goal's, or it conflicts. */
export async function mergeIfMoved(
  repo: Repo,
  goal: string,
  tip: string,
): Promise<{ commit: string; head: string } | undefined> {
  const { head } = await readyBranch(repo);
  const record = ownRecord(repo, goal);
  const start = head === record?.began ? undefined : await droppedStart(repo, goal, tip);
  if (!start && (await isAncestor(repo, head, tip))) return undefined;
  const merge: Merge = start
    ? { kind: "clean", tree: (await replayGoal(repo, { goal, start, tip, onto: head }, { unsigned: true })).tree }
    : await mergeGoal(repo, head, tip, record?.tookChanges ? record.base : undefined);
  const trees = await git(repo.top, ["rev-parse", `${tip}^{tree}`, `${head}^{tree}`]);
  if (merge.kind === "conflict" || trees.includes(merge.tree)) return undefined;
  return { commit: await commitTree(repo, merge.tree, [head, tip], "Trial merge"), head };
}

/** The user's branch and its tip, once no other git is at work. Throws a `Failure` if nothing can be landed on it. */
export async function readyBranch(repo: Repo): Promise<{ head: string; branch: string }> {
  await awaitCheckout(repo);
  if (UNDER_WAY.some((name) => existsSync(join(repo.gitDir, name))))
    throw new Failure(`${repo.top}: a merge, rebase or the like is under way. Finish or abort it, then land again.`);
  const { head, branch } = (await checkedOut(repo)) ?? {};
  if (head && branch) return { head, branch };
  throw new Failure(`${repo.top}: no branch with a commit is checked out. Switch to one, then land again.`);
}

/** Puts the goal's work on a new branch for the user, and returns its commit. */
export async function leaveBranch(
  repo: Repo,
  goal: string,
  options: { name: string; squash: boolean; message: string; tip?: string },
): Promise<string> {
  const { name, squash, message } = options;
  if (/^rounds(\/|$)/.test(name))
    throw new Failure(`${name}: rounds keeps its own branches there. Choose another name, such as feature/login.`);
  if (/^(-|HEAD$)/.test(name) || (await tryGit(repo.top, ["check-ref-format", heads(name)])).code !== 0) {
    throw new Failure(`"${name}" is not a name that git takes for a branch. Try one such as feature/login.`);
  }
  const { tip, start } = await workToLeave(repo, goal, options.tip ?? (await goalTip(repo, goal)), squash);
  let commit = await resolveRef(repo, heads(name));
  // The branch may already have the same work, when a failed pull request is retried.
  if (commit && (await tryGit(repo.top, ["diff-tree", "--quiet", commit, tip, "--"])).code !== 0) {
    throw new Failure(`${name}: this branch already exists and holds other work. Choose another name.`);
  }
  if (!commit) {
    commit = squash ? await commitAsUser(repo, { tree: `${tip}^{tree}`, parents: [start], message }) : tip;
    await git(repo.top, ["update-ref", "-m", `rounds: from ${goal}`, heads(name), commit, ""]);
  }
  return commit;
}

/** The goal's last commit and the one before its first, replayed on the user's branch if they have rewritten that. */
async function workToLeave(repo: Repo, goal: string, tip: string, squash: boolean) {
  const { base, tookChanges, from = "" } = ownRecord(repo, goal) ?? {};
  const dropped = await droppedStart(repo, goal, tip);
  if (dropped) {
    const onto = (await resolveRef(repo, heads(from))) ?? (await git(repo.top, ["rev-parse", "HEAD"]));
    const replay = await replayGoal(repo, { goal, start: dropped, tip, onto }, { unsigned: squash });
    return { tip: replay.commit, start: onto };
  }
  return { tip, start: base ? `${base}${tookChanges ? "^" : ""}` : await git(repo.top, ["merge-base", "HEAD", tip]) };
}

/** Records that the goal's work up to `tip` is delivered, and no longer waits to be landed. */
export function markDelivered(repo: Repo, goal: string, tip: string): void {
  const record = ownRecord(repo, goal);
  if (record) recordBranch(repo, goal, { ...record, delivered: tip });
}

/** The branches of this workspace's goals with work that is neither merged, copied nor left on a branch for the user. */
export async function unlandedGoals(repo: Repo): Promise<string[]> {
  if (!hasBranches(repo)) return [];
  const users = await usersBranch(repo);
  const format = "--format=%(refname:lstrip=2) %(objectname)";
  const waiting: string[] = [];
  for (const line of await listBranches(repo, format, ...(users ? [`--no-merged=${users}`] : []), heads("rounds"))) {
    const [branch = "", tip = ""] = line.split(" ");
    const { base, delivered, from } = ownRecord(repo, branch) ?? {};
    if (!base || tip === base || tip === delivered) continue;
    const isTaken = users ? await wasCopied(repo, tip, users) : from && (await isAncestor(repo, tip, heads(from)));
    if (!isTaken) waiting.push(branch);
  }
  return waiting;
}

async function switchBack(repo: Repo, current: string, goal: string): Promise<Failure> {
  const from = (await homeBranch(repo, goal)) ?? "BRANCH";
  return new Failure(
    `You have ${current} checked out, and work is landed on a branch of your own. First: ${shellWords(["git", "switch", from])}`,
  );
}

async function goalTip(repo: Repo, goal: string): Promise<string> {
  const tip = await resolveRef(repo, heads(goal));
  if (!tip) throw noGoal(goal);
  return tip;
}

async function mergeGoal(repo: Repo, head: string, tip: string, taken?: string): Promise<Merge> {
  const merge = await mergeCommits(repo, head, tip);
  if (merge.kind === "clean" || !taken) return merge;
  // If the user has since committed the changes that the goal took along, use those as the merge base.
  const [ours, again] = await Promise.all([
    git(repo.top, ["rev-parse", `${head}^{tree}`]),
    mergeCommits(repo, head, taken),
  ]);
  return again.kind === "clean" && again.tree === ours
    ? mergeTrees(repo, `${taken}^{tree}`, ours, `${tip}^{tree}`)
    : merge;
}
