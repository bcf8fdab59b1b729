import { flowOf, type Place, type State, workOf } from "../board/state.ts";
import type { Orders } from "./situation.ts";

/** The goal branch of the tasks that have no goal. */
export const SHARED_GOAL = "rounds/work";

/** The branch that a task lands on when it is isolated. */
export function goalBranch(state: State, id: string): string {
  const { root } = workOf(state, id);
  return root ? `rounds/${root}` : SHARED_GOAL;
}

/** What `rounds land` calls a goal's branch. */
export const goalName = (branch: string): string => branch.replace(/^rounds\//, "");

export const taskBranch = (id: string): string => `rounds/task/${id}`;

/** Where the next turn on a task happens. */
export function placeOf(state: State, id: string, { worktrees }: Orders): Place {
  const task = state.tasks.get(id);
  const { branch, report } = workOf(state, id);
  if (task?.inputs || task?.outputs) return report ? "in-place" : "scratch";
  if (!worktrees) return "in-place";
  // A review or a check looks where the work is.
  if (task?.status === "in-review") return branch ? "worktree" : "in-place";
  const isolate = flowOf(state, id)?.isolate;
  if (branch || isolate !== undefined) return branch || isolate ? "worktree" : "in-place";
  if (worktrees.always) return "worktree";
  // What it builds on may be on a branch and not yet in the project's folder.
  const goals = (task?.depends_on ?? []).map((other) => workOf(state, other).branch?.goal);
  return [goalBranch(state, id), ...goals].some((goal) => goal && worktrees.unlanded.has(goal))
    ? "worktree"
    : "in-place";
}
