import { join, relative } from "node:path";
import { workOf } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { isFinished, type Task } from "../../core/protocol/task.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { goalBranch, goalName, SHARED_GOAL } from "../../core/schedule/place.ts";
import { loadState } from "../../store/journal/history.ts";
import { asRecorded } from "../../store/journal/mirror.ts";
import { takeLock } from "../../store/lock/lock.ts";
import { readView } from "../../store/view.ts";
import { JOURNAL, type Workspace } from "../../store/workspace.ts";
import type { CleanUp } from "../../system/git/clean-up.ts";
import {
  landGoal,
  leaveBranch,
  markDelivered,
  type Preview,
  previewLanding,
  unlandedGoals,
} from "../../system/git/land-goal.ts";
import { openPullRequest } from "../../system/git/pull-request.ts";
import { type Repo, resolveRef } from "../../system/git/repo.ts";
import { tryGit } from "../../system/git/run.ts";
import { signGoal } from "../../system/git/sign-goal.ts";
import { tidy } from "../../turns/folders/tidy.ts";
import { theUser } from "../caller.ts";
import { withTask } from "../queries/tasks.ts";
import { pullRequestText } from "../report/markdown.ts";
import { goalReport } from "../report/report.ts";
import { checkMerge } from "./check-merge.ts";
import { namedGoal, needRepo, refuseDuringTurn, severalGoals } from "./preconditions.ts";
import { refusal } from "./refusal.ts";

/** What landing a goal would bring. */
export interface LandingPlan extends Preview {
  /** The goal's branch. */
  goal: string;
  /** The goal's tasks that are not finished. Their work is not part of it. */
  open: Task[];
  /** The tasks that it holds. */
  done: Task[];
}

/** `message` is for the commit that the landing makes, in place of the usual one. */
export type Destination = { message?: string } & (
  | { kind: "merge"; skipChecks?: boolean; unattended?: boolean }
  | { kind: "branch"; name: string; squash: boolean; pullRequest: boolean; unsigned?: boolean }
);

export interface Landed {
  commit: string;
  pullRequest?: string;
  cleanUp?: CleanUp;
  /** The workspace's folder, if the user has neither committed it nor made it private. */
  untrackedWorkspace?: string;
}

/** Undefined if no work waits. It changes nothing. */
export async function planLanding(workspace: Workspace, ref?: string): Promise<LandingPlan | undefined> {
  theUser(workspace, "land work");
  const repo = await needRepo(workspace);
  const { state } = loadState(asRecorded(workspace));
  const goal = ref === undefined ? await onlyGoal(repo) : namedGoal(asRecorded(workspace), state, ref);
  const tip = goal && (await resolveRef(repo, `refs/heads/${goal}`));
  if (!goal || !tip) return undefined;
  const preview = await previewLanding(repo, goal, tip);
  if (preview.commits.length === 0) return undefined;
  const open = [...state.tasks.values()].filter(
    ({ id, status }) => !isFinished(status) && (workOf(state, id).branch?.goal ?? goalBranch(state, id)) === goal,
  );
  return { ...preview, goal, open, done: preview.tasks.map((id) => withTask(asRecorded(workspace), state, id).task) };
}

/** Delivers exactly what the plan showed, even if a live run has landed more since. */
export async function land(
  workspace: Workspace,
  plan: LandingPlan,
  to: Destination,
  say?: (progress: string) => void,
): Promise<Landed> {
  theUser(workspace, "land work");
  const repo = await needRepo(workspace);
  // Before the lock is taken, as a suite may take long.
  if (to.kind === "merge" && !to.skipChecks) await checkMerge(workspace, repo, plan, say);
  const locking = await takeLock(workspace, "command");
  try {
    const { state } = loadState(asRecorded(workspace));
    if (to.kind === "merge" && locking.kind === "busy") refuseDuringTurn(state);
    const landed = await (to.kind === "merge" ? merge(repo, plan, to) : leave(asRecorded(workspace), repo, plan, to));
    // A live run is using the worktrees, and tidies up when it ends.
    return locking.kind === "taken" ? { ...landed, cleanUp: await tidy(workspace, repo, state) } : landed;
  } finally {
    if (locking.kind === "taken") locking.release();
  }
}

async function merge(repo: Repo, plan: LandingPlan, to: Extract<Destination, { kind: "merge" }>): Promise<Landed> {
  const tip = await signGoal(repo, plan.goal, plan.tip, { unattended: to.unattended });
  const [landing, untrackedWorkspace] = await Promise.all([landGoal(repo, plan.goal, tip, to), ifUntracked(repo)]);
  if (landing.kind === "landed") return { ...landing, untrackedWorkspace };
  if (landing.kind === "nothing") return { commit: tip };
  throw await refusal(repo, plan, landing);
}

async function ifUntracked({ project, workspace }: Repo): Promise<string | undefined> {
  const { stdout } = await tryGit(project, [
    "ls-files",
    "--others",
    "--exclude-standard",
    "--",
    join(workspace, JOURNAL),
  ]);
  return stdout ? relative(project, workspace) : undefined;
}

async function leave(
  workspace: Workspace,
  repo: Repo,
  plan: LandingPlan,
  { name, squash, pullRequest, unsigned, message: given }: Extract<Destination, { kind: "branch" }>,
): Promise<Landed> {
  const { goal, open } = plan;
  const tip = squash || unsigned ? plan.tip : await signGoal(repo, goal, plan.tip);
  const view = readView(workspace);
  const goals =
    goal === SHARED_GOAL
      ? plan.done.filter(({ parent }) => !plan.tasks.includes(parent ?? "")).map(({ id }) => id)
      : [goalName(goal)];
  const { title, body } = pullRequestText(await Promise.all(goals.map((id) => goalReport(view, repo, id))));
  const message =
    given ?? [title, "", ...plan.done.map((task) => `${task.id}: ${oneLine(task.title, 100)}`)].join("\n");
  const commit = await leaveBranch(repo, goal, { name, squash, message, tip });
  const address = pullRequest
    ? await openPullRequest(repo, { branch: name, title, body }).catch((error) => {
        if (!(error instanceof Failure)) throw error;
        throw new Failure(`${error.message}\nThe work is on ${name}. The same command tries the pull request again.`);
      })
    : undefined;
  // Open tasks go on building on the goal's branch.
  if (open.length === 0) markDelivered(repo, goal, tip);
  return { commit, pullRequest: address };
}

async function onlyGoal(repo: Repo): Promise<string | undefined> {
  const goals = await unlandedGoals(repo);
  if (goals.length < 2) return goals[0];
  throw severalGoals(goals);
}
