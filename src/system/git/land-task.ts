import { Failure } from "../../core/protocol/failure.ts";
import { queued } from "../queued.ts";
import { heads, ownRecord } from "./branches.ts";
import { draftsUpTo, unresolvedIn } from "./drafts.ts";
import { commitTree, mergeCommits, mergeTrees } from "./objects.ts";
import { fromProject } from "./paths.ts";
import { checkedOut, listCheckouts } from "./places.ts";
import { type Repo, resolveRef } from "./repo.ts";
import { git, gitFailure, items, tryGit } from "./run.ts";
import { retireBranch } from "./worktree.ts";

export type Candidate =
  | { kind: "merged"; commit: string; tree: string; base: string }
  | { kind: "conflict"; files: string[] }
  | { kind: "landed"; commit: string }
  /** The commit hooks have not passed all its work. */
  | { kind: "draft" }
  | { kind: "no-goal" }
  | { kind: "empty" };

export type Revert = { kind: "reverted"; commit: string } | { kind: "conflict"; files: string[] };

/** The last line of each commit on a goal's branch says which task it lands or takes back, and from which branch. */
const TRAILER = /\nRounds-(Task|Undo): (\S+) (\S+)\s*$/;

/** Builds the commit that would land a task on its goal's branch. No ref moves and no file changes. */
export async function mergeCandidate(
  repo: Repo,
  { goal, branch, task, message }: { goal: string; branch: string; task: string; message: string },
): Promise<Candidate> {
  const tips = await readTips(repo, [goal, branch]);
  const onto = tips.get(goal);
  if (!onto) return { kind: "no-goal" };
  const work = tips.get(branch);
  if (work) {
    const unresolved = unresolvedIn(work.message);
    if (unresolved.length > 0) return { kind: "conflict", files: unresolved };
    const merge = await mergeCommits(repo, onto.commit, work.commit);
    if (merge.kind === "conflict") return { kind: "conflict", files: fromProject(repo, merge.files) };
    if (merge.tree !== onto.tree) {
      if ((await draftsUpTo(repo, work.commit, branch)).length > 0) return { kind: "draft" };
      const text = `${message.trim() || task}\n\nRounds-Task: ${task} ${branch}`;
      const commit = await commitTree(repo, merge.tree, [onto.commit, work.commit], text);
      return { kind: "merged", commit, tree: merge.tree, base: onto.commit };
    }
  }
  const last = (await landingsOn(repo, goal)).find((landing) => landing.task === task);
  return last?.verb === "Task" ? { kind: "landed", commit: last.commit } : { kind: "empty" };
}

/** False if the goal's branch has moved since the candidate was built. */
export async function advanceGoal(
  repo: Repo,
  goal: string,
  candidate: { commit: string; base: string },
): Promise<boolean> {
  const holder = (await listCheckouts(repo)).find(({ branch }) => branch === goal);
  if (holder) throw checkedOut(goal, holder.top);
  const args = ["update-ref", "-m", "rounds: land task", heads(goal), candidate.commit, candidate.base];
  const ran = await queued(`${repo.commonDir} ${goal}`, () => tryGit(repo.top, args));
  if (ran.code === 0) return true;
  if ((await resolveRef(repo, heads(goal))) !== candidate.base) return false;
  throw gitFailure(repo.top, args, ran);
}

/** Takes back, in one new commit on the goal's branch, every landing of the task that `commit` landed. */
export async function revertLanded(repo: Repo, goal: string, commit: string): Promise<Revert> {
  const onto = (await readTips(repo, [goal])).get(goal);
  if (!onto) throw noGoal(goal);
  const all = await landingsOn(repo, goal);
  const named = all.find((landing) => landing.commit.startsWith(commit));
  if (!named)
    throw new Failure(`${goal}: ${commit} did not land a task here. Take it back with: git revert -m 1 ${commit}`);
  const own = all.filter(({ task }) => task === named.task);
  if (own[0]?.verb === "Undo") return { kind: "reverted", commit: own[0].commit };

  let tree = onto.tree;
  for (const landing of own) {
    if (landing.verb === "Undo") break;
    const merge = await mergeTrees(repo, `${landing.commit}^{tree}`, tree, `${landing.commit}^^{tree}`);
    if (merge.kind === "conflict") return { kind: "conflict", files: fromProject(repo, merge.files) };
    tree = merge.tree;
  }
  // Git counts the old branch as merged, so work built on it would land without its beginning.
  await retireBranch(repo, named.branch);
  const undo = await commitTree(
    repo,
    tree,
    [onto.commit],
    `Undo ${named.task}\n\nRounds-Undo: ${named.task} ${named.branch}`,
  );
  const advanced = await advanceGoal(repo, goal, { commit: undo, base: onto.commit });
  return advanced ? { kind: "reverted", commit: undo } : revertLanded(repo, goal, commit);
}

export function noGoal(goal: string): Failure {
  return new Failure(`${goal}: there is no such branch. See the goals' branches with: git branch --list "rounds/*"`);
}

async function readTips(repo: Repo, branches: string[]) {
  const format = "--format=%(refname:lstrip=2) %(objectname) %(tree) %(contents)%00";
  const entries = items(await git(repo.top, ["for-each-ref", format, ...branches.map(heads)]));
  return new Map(
    entries.map((entry) => {
      const [branch, commit = "", tree = "", ...words] = entry.trimStart().split(" ");
      return [branch, { commit, tree, message: words.join(" ") }];
    }),
  );
}

/** History from before the goal began is left out, as it may use the same task ids. */
export const landingsOn = (repo: Repo, goal: string) =>
  landings(repo, `${ownRecord(repo, goal)?.base ?? "HEAD"}..${heads(goal)}`);

/** The commits in a range that land a task or take one back, newest first. */
export async function landings(repo: Repo, range: string) {
  const log = await git(repo.top, ["log", "-z", "--first-parent", "--format=%H%n%B", range, "--"]);
  return items(log).flatMap((entry) => {
    const [, verb, task, branch] = TRAILER.exec(entry) ?? [];
    return task && branch ? [{ commit: entry.slice(0, entry.indexOf("\n")), verb, task, branch }] : [];
  });
}
