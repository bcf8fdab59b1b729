import { Failure } from "../../core/protocol/failure.ts";
import { taskBranch } from "../../core/schedule/place.ts";
import { queued } from "../queued.ts";
import { heads, ownRecord, recordBranch } from "./branches.ts";
import { draftsUpTo, unresolvedIn } from "./drafts.ts";
import { upgradeWorktrees } from "./folder/upgrade.ts";
import { commitTree, type Merge, mergeCommits, mergeTrees } from "./objects.ts";
import { landedSteps, mergedFromElsewhere, ownSpans } from "./own-change.ts";
import { fromProject } from "./paths.ts";
import { listRefs, moveBranches } from "./refs.ts";
import type { Repo } from "./repo.ts";
import { git, items } from "./run.ts";
import { trailerOf, withTrailer } from "./trailer.ts";
import { retireBranch } from "./worktree.ts";

/** A task's branch, and the commit of it that a candidate holds. */
interface TaskWork {
  branch: string;
  commit: string;
}

export type Candidate =
  | { kind: "merged"; commit: string; tree: string; parents: string[]; base: string; baseTree: string; work: TaskWork }
  | { kind: "conflict"; files: string[] }
  | { kind: "landed"; commit: string }
  /** The commit hooks have not passed all its work. */
  | { kind: "draft" }
  | { kind: "no-goal" }
  | { kind: "empty" };

export type Revert = { kind: "reverted"; commit: string } | { kind: "conflict"; files: string[] };

/**
 * Builds the one commit that would land a task on its goal's branch. No ref moves and no file changes.
 * It has the message that the hooks passed, and `message` only if the branch has none for this task.
 */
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
    const merge: Merge =
      work.parents === onto.commit
        ? { kind: "clean", tree: work.tree }
        : await mergeCommits(repo, onto.commit, work.commit);
    if (merge.kind === "conflict") return { kind: "conflict", files: fromProject(repo, merge.files) };
    if (merge.tree !== onto.tree) {
      if ((await draftsUpTo(repo, work.commit, branch)).length > 0) return { kind: "draft" };
      const text = trailerOf(work.message)?.task === task ? work.message : withTrailer(message, "Task", task);
      // Commits merged from another goal or the user's branch stay parents, so that later merges have the right base.
      const parents = [onto.commit, ...(await mergedFromElsewhere(repo, branch, onto.commit))];
      const commit = await commitTree(repo, merge.tree, parents, text);
      const base = { base: onto.commit, baseTree: onto.tree };
      return { kind: "merged", commit, tree: merge.tree, parents, ...base, work: { branch, commit: work.commit } };
    }
  }
  const last = (await landingsOn(repo, goal)).find((landing) => landing.task === task);
  return last?.verb === "Task" ? { kind: "landed", commit: last.commit } : { kind: "empty" };
}

/** False if a branch has moved since the candidate was built. The task's branch moves too, so that more work builds on what landed. */
export async function advanceGoal(
  repo: Repo,
  goal: string,
  { commit, base, work }: { commit: string; base: string; work?: TaskWork },
): Promise<boolean> {
  await upgradeWorktrees(repo);
  return queued(`${repo.commonDir} ${goal}`, async () => {
    const expected = [{ branch: goal, commit: base }, ...(work ? [work] : [])];
    const refs = await listRefs(repo, ...expected.map(({ branch }) => heads(branch)));
    if (expected.some(({ branch, commit }) => refs.get(heads(branch))?.commit !== commit)) return false;
    const moves = expected.map(({ branch }) => ({ branch, from: refs.get(heads(branch)), to: commit }));
    if (!(await moveBranches(repo, "land task", moves))) return false;
    if (work) recordBranch(repo, work.branch, { hooked: commit });
    return true;
  });
}

/** Takes back, in one new commit on the goal's branch, every landing of the task that `commit` landed. */
export async function revertLanded(repo: Repo, goal: string, commit: string): Promise<Revert> {
  const onto = (await readTips(repo, [goal])).get(goal);
  if (!onto) throw noGoal(goal);
  const all = await landingsOn(repo, goal);
  const named = all.find((landing) => landing.commit.startsWith(commit));
  if (!named) throw new Failure(`${goal}: ${commit} did not land a task here. Take it back with: git revert ${commit}`);
  const own = all.filter(({ task }) => task === named.task);
  if (own[0]?.verb === "Undo") return { kind: "reverted", commit: own[0].commit };

  let tree = onto.tree;
  const undoneAt = own.findIndex(({ verb }) => verb === "Undo");
  const commits = own
    .slice(0, undoneAt < 0 ? undefined : undoneAt)
    .map((landing) => landing.commit)
    .reverse();
  for (const { before, after, conflicts } of (await ownSpans(repo, await landedSteps(repo, commits))).reverse()) {
    if (conflicts.length > 0) return { kind: "conflict", files: fromProject(repo, conflicts) };
    const merge = await mergeTrees(repo, after, tree, before);
    if (merge.kind === "conflict") return { kind: "conflict", files: fromProject(repo, merge.files) };
    tree = merge.tree;
  }
  // Retire the task's branch: git considers it merged, so further work on it would land without the reverted part.
  await retireBranch(repo, taskBranch(named.task));
  const undo = await commitTree(
    repo,
    tree,
    [onto.commit],
    withTrailer(`Revert "${named.subject}"\n\nThis reverts commit ${named.commit}.`, "Undo", named.task),
  );
  const advanced = await advanceGoal(repo, goal, { commit: undo, base: onto.commit });
  return advanced ? { kind: "reverted", commit: undo } : revertLanded(repo, goal, commit);
}

export function noGoal(goal: string): Failure {
  return new Failure(`${goal}: there is no such branch. See the goals' branches with: git branch --list "rounds/*"`);
}

async function readTips(repo: Repo, branches: string[]) {
  const format = "--format=%(refname:lstrip=2)%0a%(objectname)%0a%(tree)%0a%(parent)%0a%(contents)%00";
  const entries = items(await git(repo.top, ["for-each-ref", format, ...branches.map(heads)]));
  return new Map(
    entries.map((entry) => {
      const [branch, commit = "", tree = "", parents, ...lines] = entry.trimStart().split("\n");
      return [branch, { commit, tree, parents, message: lines.join("\n") }];
    }),
  );
}

/**
 * The commits that land a task or take one back, newest first. History from before the goal began is left out, as it may
 * use the same task ids.
 */
export async function landingsOn(repo: Repo, goal: string) {
  const commits = await commitsIn(repo, `${ownRecord(repo, goal)?.base ?? "HEAD"}..${heads(goal)}`);
  return commits.flatMap(({ commit, subject, trailer }) => (trailer ? [{ commit, subject, ...trailer }] : []));
}

/** The first-parent commits in a range, newest first. `line` is the short id and the subject. */
export async function commitsIn(repo: Repo, range: string) {
  const log = await git(repo.top, ["log", "-z", "--first-parent", "--format=%H%n%h %s%n%B", range, "--"]);
  return items(log).map((entry) => {
    const [commit = "", line = "", subject = ""] = entry.split("\n");
    return { commit, line, subject, trailer: trailerOf(entry) };
  });
}
