import { openTasks, type State, workOf } from "../../core/board/state.ts";
import { isFinished } from "../../core/protocol/task.ts";
import { firstFew } from "../../core/protocol/text/first-few.ts";
import { goalBranch, isIsolated, placeOf, taskBranch } from "../../core/schedule/place.ts";
import type { RunPlan } from "../../core/schedule/situation.ts";
import { hasBranches, ownRecord } from "../../system/git/branches.ts";
import { unlandedGoals } from "../../system/git/land-goal.ts";
import type { Repo } from "../../system/git/repo.ts";
import { type GoalOptions, LARGEST_TAKEN_MB, startGoal } from "../../system/git/start-goal.ts";
import type { Context } from "../context.ts";

/** False before a run's first turn for this goal, and again once the user has landed it. */
export function goalIsReady(context: Context, goal: string): boolean {
  const { repo } = context;
  return !repo || (context.run.readyGoals.has(goal) && !ownRecord(repo, goal)?.delivered);
}

/** Makes the branches that an isolated task's next turn needs. False if there was nothing to do. */
export async function readyBranches(
  context: Context,
  task: string,
  plan: RunPlan,
  takeChanges: GoalOptions["takeChanges"],
): Promise<boolean> {
  const { state } = context.store.preview();
  if (!isIsolated(state, task, plan)) return false;
  const goal = goalBranch(state, task);
  const lacksGoal = !goalIsReady(context, goal);
  if (lacksGoal) await readyGoal(context, goal, takeChanges);
  // A worktree turn gets its branch when it begins. A scratch turn needs one assigned here, for its outputs.
  const lacksOwn = placeOf(state, task, plan) === "scratch" && !workOf(state, task).branch;
  if (lacksOwn) context.store.commit([{ kind: "branch-assigned", id: task, branch: taskBranch(task), goal }]);
  return lacksGoal || lacksOwn;
}

export async function readyGoal(
  context: Context,
  goal: string,
  takeChanges: GoalOptions["takeChanges"],
): Promise<void> {
  const { repo, settings, state } = context;
  if (!repo) return;
  const inUse = openBranches(state, true).some((branch) => branch.goal === goal);
  const onTooLarge = (files: string[]): void =>
    context.note(
      `Not taken along, as untracked and over ${LARGEST_TAKEN_MB} MB: ${firstFew(files, 8, String).join(", ")}. To give agents such a file, list it under \`copy\` in bot/config.yaml.`,
    );
  await startGoal(repo, goal, { takeChanges, copy: settings.config.copy, inUse, onTooLarge });
  context.run.readyGoals.add(goal);
}

/** The goals whose tasks must work in worktrees, since earlier work of theirs is not in the project's folder. */
export async function isolatedGoals(repo: Repo, state: State): Promise<Set<string>> {
  if (!hasBranches(repo)) return new Set();
  const drafts = openTasks(state).flatMap(({ id }) => {
    const { branch, changed } = workOf(state, id);
    return branch && changed ? [branch.goal] : [];
  });
  return new Set([...(await unlandedGoals(repo)), ...drafts]);
}

/** The branches of the open tasks, or of those among them that have had a turn. */
export function openBranches(state: State, begun = false): { name: string; goal: string }[] {
  return [...state.tasks.values()].flatMap(({ id, status }) => {
    const { branch, authors } = workOf(state, id);
    return branch && !isFinished(status) && (authors || !begun) ? [branch] : [];
  });
}
