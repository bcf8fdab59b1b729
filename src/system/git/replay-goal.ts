// After an amend, rebase or reset, a goal's branch still has the commits that the user replaced. A merge would bring
// them back, with whatever was taken out of them. So the goal's own commits are replayed, as by `git rebase --onto`.
import { Failure } from "../../core/protocol/failure.ts";
import { heads, homeBranch, ownRecord, recordBranch } from "./branches.ts";
import { mergeTrees } from "./objects.ts";
import { fromProject } from "./paths.ts";
import { isAncestor, type Repo } from "./repo.ts";
import { git } from "./run.ts";
import { recordCopy } from "./sign-goal.ts";
import { type Attendance, commitSigned, readCommit, signsCommits, treeArguments } from "./signing.ts";

export interface Replay {
  commit: string;
  tree: string;
  /** Each of the goal's commits, with the one that replaces it. */
  copies: Map<string, string>;
}

/** The commit that the goal began at, if it is no longer on the user's branch. */
export async function droppedStart(repo: Repo, goal: string, tip: string): Promise<string | undefined> {
  const { began } = ownRecord(repo, goal) ?? {};
  if (!began || (await isAncestor(repo, began, "HEAD"))) return undefined;
  const home = await homeBranch(repo, goal);
  if (home && (await isAncestor(repo, began, heads(home)))) return undefined;
  return (await isAncestor(repo, began, tip)) ? began : undefined;
}

/** Copies the commits after `start` onto the commit `onto`, on no branch. Throws a `Failure` if one conflicts or is a merge. */
export async function replayGoal(
  repo: Repo,
  { goal, start, tip, onto }: Record<"goal" | "start" | "tip" | "onto", string>,
  { unsigned, unattended }: { unsigned?: boolean } & Attendance = {},
): Promise<Replay> {
  // A replay would lose the conflict resolutions in a merge.
  if (await git(repo.top, ["rev-list", "--merges", `${start}..${tip}`, "--"]))
    throw refusal(goal, "has a merge in it, so its commits cannot be copied", [
      "Take its files without its commits, look them over for what you took out, and commit them. Then delete its branch:",
      `  git merge --squash ${goal}`,
    ]);
  const signs = !unsigned && (await signsCommits(repo));
  const replay: Replay = { commit: onto, tree: (await readCommit(repo, onto)).tree, copies: new Map() };
  let before = (await readCommit(repo, start)).tree;
  const commits = await git(repo.top, ["rev-list", "--reverse", `${start}..${tip}`, "--"]);
  for (const commit of commits.split("\n").filter(Boolean)) {
    const { tree: after, input, env } = await readCommit(repo, commit);
    const merge = await mergeTrees(repo, before, replay.tree, after);
    if (merge.kind === "conflict") throw conflict(goal, start, fromProject(repo, merge.files));
    before = after;
    if (merge.tree === replay.tree) continue;
    replay.tree = merge.tree;
    const args = treeArguments(merge.tree, [replay.commit]);
    replay.commit = await (signs
      ? commitSigned(repo, args, { input, env, unattended })
      : git(repo.top, ["commit-tree", ...args], { input, env }));
    replay.copies.set(commit, replay.commit);
  }
  return replay;
}

/** Once the copies are landed, they stand for the tasks' commits, and only later work on the goal's branch waits. */
export function recordReplay(repo: Repo, goal: string, tip: string, { copies }: Replay): void {
  for (const [commit, copy] of copies) recordCopy(repo, commit, copy);
  recordBranch(repo, goal, { ...ownRecord(repo, goal), began: tip, base: tip, tookChanges: false });
}

const conflict = (goal: string, start: string, files: string[]): Failure =>
  refusal(goal, `conflicts with your branch in ${files.join(", ")}`, [
    "Take only the goal's commits and resolve the conflicts, then delete its branch:",
    `  git cherry-pick ${start.slice(0, 12)}..${goal}`,
  ]);

const refusal = (goal: string, fault: string, wayOut: string[]): Failure =>
  new Failure(
    [
      `Nothing was changed: ${goal} began at a commit that you have since amended, rebased or dropped, and ${fault}.`,
      `A merge would bring the old commit back. ${wayOut.join("\n")}`,
      `  git branch -D ${goal}`,
    ].join("\n"),
  );
