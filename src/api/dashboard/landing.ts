import type { State } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { isTaskId, type Task } from "../../core/protocol/task.ts";
import { goalName } from "../../core/schedule/place.ts";
import type { Workspace } from "../../store/workspace.ts";
import { unlandedGoals } from "../../system/git/land-goal.ts";
import { isUnderWay, readPullRecord } from "../github/record.ts";
import { findGitHubRepo } from "../github/repository.ts";
import { baseFor, wantPullRequest } from "../github/request.ts";
import { commitPlanned, planCommit } from "../land/in-place.ts";
import { type LandingPlan, land, planLanding } from "../land/land.ts";
import { needRepo } from "../land/preconditions.ts";
import { withTask } from "../queries/tasks.ts";
import { repoOf } from "../repo.ts";

/** `goal` is unset for the branch of the tasks that have none. */
export interface WaitingWork {
  branch: string;
  goal?: Pick<Task, "id" | "title" | "proof">;
}

/** What the user was shown: the tip of a branch or, for work in place, the tree to commit. */
export interface Shown {
  goal: string;
  tip: string;
  target: string;
}

/** The finished work that waits for the user to land it. */
export async function waitingWork(workspace: Workspace, state: State): Promise<WaitingWork[]> {
  const repo = await repoOf(workspace);
  return (repo ? await unlandedGoals(repo) : []).flatMap((branch): WaitingWork[] => {
    const id = goalName(branch);
    if (!isTaskId(id)) return [{ branch }];
    const { title, status, proof } = withTask(workspace, state, id).task;
    const pull = readPullRecord(workspace, id);
    const isOnGitHub = pull?.pull && isUnderWay(pull) && !pull.held;
    return status === "done" && !isOnGitHub ? [{ branch, goal: { id, title, proof } }] : [];
  });
}

export async function landShown(workspace: Workspace, shown: Shown): Promise<string> {
  return (await land(workspace, await planShown(workspace, shown), { kind: "merge" })).commit;
}

export async function commitShown(workspace: Workspace, shown: Shown): Promise<string> {
  const plan = await planCommit(workspace, shown.goal);
  if (plan?.tree !== shown.tip || plan.target !== shown.target) throw outdated(shown);
  return commitPlanned(workspace, plan);
}

export const droppedBranch = (goal: string, tip: string): string => `dropped/${goalName(goal)}-${tip.slice(0, 7)}`;

/** Takes the work off the list of what waits to be landed. Returns the branch that keeps it. */
export async function dropShown(workspace: Workspace, shown: Shown): Promise<string> {
  const plan = await planShown(workspace, shown);
  const name = droppedBranch(plan.goal, plan.tip);
  await land(workspace, plan, { kind: "branch", name, squash: false, pullRequest: false, unsigned: true });
  return name;
}

/** Records that the next run should push the goal and open its pull request. Returns notes for the user. */
export async function wantPullRequestOf(workspace: Workspace, shown: Shown): Promise<string[]> {
  const id = goalName((await planShown(workspace, shown)).goal);
  const repo = await needRepo(workspace);
  const on = await findGitHubRepo(repo);
  const { base, notes } = await baseFor(repo, on, id);
  await wantPullRequest(workspace, repo, id, { on, base });
  return notes;
}

async function planShown(workspace: Workspace, shown: Shown): Promise<LandingPlan> {
  const plan = await planLanding(workspace, shown.goal);
  if (plan?.tip !== shown.tip || plan.target !== shown.target) throw outdated(shown);
  return plan;
}

const outdated = ({ goal }: Shown): Failure =>
  new Failure(
    `Nothing was changed. ${goal} or your branch has changed since it was shown. Refresh, and look at it again.`,
  );
