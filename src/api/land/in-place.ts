import { join } from "node:path";
import { groupBy } from "../../core/board/group-by.ts";
import { type State, workOf } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import type { Task } from "../../core/protocol/task.ts";
import { goalBranch, goalName } from "../../core/schedule/place.ts";
import { loadState } from "../../store/journal/history.ts";
import { liveRun } from "../../store/lock/lock.ts";
import type { Workspace } from "../../store/workspace.ts";
import { applySpans, commitInPlace } from "../../system/git/commit-in-place.ts";
import { readyBranch } from "../../system/git/land-goal.ts";
import { describeLeaks, leaksBetween } from "../../system/git/leaks.ts";
import { changesBetween } from "../../system/git/objects.ts";
import { fromProject } from "../../system/git/paths.ts";
import { dirtyFiles, type Repo, resolveRef } from "../../system/git/repo.ts";
import { git } from "../../system/git/run.ts";
import { changedFiles, knownSpans, type Span, snapshot } from "../../system/git/snapshot.ts";
import { withKept } from "../../system/git/undo-spans.ts";
import { commitMessage } from "../../turns/folders/task-commit.ts";
import { theUser } from "../caller.ts";
import { namedGoal, needRepo, refuseDuringTurn, severalGoals } from "./preconditions.ts";

/** The commit that would hold a goal's finished work in the project's folder. */
export interface CommitPlan {
  target: string;
  head: string;
  tree: string;
  message: string;
  stat: string;
  done: Task[];
  /** The tasks whose change cannot be told apart from uncommitted edits of others, with those files. */
  entangled: { id: string; files: string[] }[];
}

interface Pending {
  task: Task;
  spans: Span[];
}

/** Undefined if no such work is uncommitted. It changes nothing. */
export async function planCommit(workspace: Workspace, ref?: string): Promise<CommitPlan | undefined> {
  theUser(workspace, "land work");
  const { state } = loadState(workspace);
  const named = ref && namedGoal(workspace, state, ref);
  const tasks = [...state.tasks.values()].filter(
    ({ id, status }) => status === "done" && workOf(state, id).spans && (!named || goalBranch(state, id) === named),
  );
  const repo = await needRepo(workspace);
  if (tasks.length === 0 || !(await resolveRef(repo, "HEAD"))) return undefined;
  const goals = groupBy(await uncommitted(repo, state, tasks), ({ task }) => [goalBranch(state, task.id)]);
  if (goals.size > 1) throw severalGoals([...goals.keys()]);
  const [[goal, pending] = []] = goals;
  if (!goal || !pending) return undefined;

  const { head, branch } = await readyBranch(repo);
  const { tree, done, entangled } = await applyAll(repo, await treeOf(repo, head), pending);
  if (done.length === 0) throw entangledWork(entangled);
  const [stat, leaks] = await Promise.all([
    git(repo.top, ["diff-tree", "-r", "-M", "--stat", head, tree, "--"]),
    leaksBetween(repo, head, tree),
  ]);
  if (leaks.length > 0)
    throw new Failure(
      `Nothing was committed: the work holds a secret (${describeLeaks(repo, leaks).join("; ")}). Take it out of the files, and commit them yourself.`,
    );
  const subject = state.tasks.has(goalName(goal)) ? goalName(goal) : (done[0]?.id ?? "");
  const others = done.filter(({ id }) => id !== subject).map(({ id }) => `\nRounds-Task: ${id}`);
  const message = (await commitMessage({ state, workspace, repo }, subject)) + others.join("");
  return { target: branch, head, tree, message, stat, done, entangled };
}

export async function commitPlanned(workspace: Workspace, plan: CommitPlan, message = plan.message): Promise<string> {
  theUser(workspace, "land work");
  if (liveRun(workspace)) refuseDuringTurn(loadState(workspace).state);
  return commitInPlace(await needRepo(workspace), plan.head, plan.tree, message);
}

/** The tasks whose change is in the working files and not in HEAD. */
async function uncommitted(repo: Repo, state: State, tasks: Task[]): Promise<Pending[]> {
  const [head, now] = await Promise.all([treeOf(repo, "HEAD"), snapshot(repo)]);
  // `git status` misses a file that is marked with --assume-unchanged or --skip-worktree.
  const edited = (await changesBetween(repo, head, now)).flatMap(({ file, how }) => (how === "modified" ? [file] : []));
  const dirty = new Set([...(await dirtyFiles(repo)), ...fromProject(repo, edited)]);
  const isIn = async (tree: string, spans: Span[]): Promise<boolean | undefined> => {
    const applied = await applySpans(
      repo,
      tree,
      spans.toReversed().map(({ before, after }) => ({ before: after, after: before })),
    );
    return applied.kind === "applied" ? applied.tree !== tree : undefined;
  };
  const pending: Pending[] = [];
  for (const task of tasks) {
    const whole = await knownSpans(repo, workOf(state, task.id).spans ?? []);
    const files = (await Promise.all(whole.map((span) => changedFiles(repo, span)))).flat();
    // A file that is as HEAD has it was committed or taken back since.
    const settled = files.filter((file) => !dirty.has(file)).map((file) => join(repo.project, file));
    if (settled.length === files.length) continue;
    const spans = await Promise.all(
      whole.map(async (span) => ({ ...span, before: await withKept(repo, span, settled) })),
    );
    if ((await isIn(now, spans)) === false) continue;
    const applied = await applySpans(repo, head, spans);
    if (applied.kind === "entangled" ? !(await isIn(head, spans)) : applied.tree !== head)
      pending.push({ task, spans });
  }
  return pending;
}

/** A task may depend on one with a higher id, so changes that do not apply are retried after the others. */
async function applyAll(repo: Repo, start: string, pending: Pending[]) {
  const result = { tree: start, done: [] as Task[], entangled: [] as CommitPlan["entangled"] };
  for (let count = -1; count < result.done.length; ) {
    [count, result.entangled] = [result.done.length, []];
    for (const { task, spans } of pending.filter(({ task }) => !result.done.includes(task))) {
      const applied = await applySpans(repo, result.tree, spans);
      if (applied.kind === "entangled") result.entangled.push({ id: task.id, files: applied.files });
      else [result.tree, result.done] = [applied.tree, [...result.done, task]];
    }
  }
  return result;
}

export const describeEntangled = ({ id, files }: CommitPlan["entangled"][number]): string =>
  `${id}'s change cannot be told apart from other edits in ${files.join(", ")}. Commit that yourself, with git add, or git add -p for a part of a tracked file.`;

const entangledWork = (entangled: CommitPlan["entangled"]): Failure =>
  new Failure(["Nothing was committed.", ...entangled.map(describeEntangled)].join("\n"));

const treeOf = (repo: Repo, commit: string): Promise<string> => git(repo.top, ["rev-parse", `${commit}^{tree}`]);
