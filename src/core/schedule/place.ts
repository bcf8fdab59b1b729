import { flowOf, type State, workOf } from "../board/state.ts";
import { memberOf } from "../board/team.ts";
import type { Place } from "../board/turn.ts";
import { isPerson } from "../protocol/settings/abilities.ts";
import type { RunPlan } from "./situation.ts";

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
export function placeOf(state: State, id: string, plan: RunPlan): Place {
  const task = state.tasks.get(id);
  if ((task?.inputs || task?.outputs) && !workOf(state, id).report) return "scratch";
  return isIsolated(state, id, plan) ? "worktree" : "in-place";
}

/** Whether a task's change goes to a branch, and not to the project's folder. */
export function isIsolated(state: State, id: string, { worktrees }: RunPlan): boolean {
  const task = state.tasks.get(id);
  if (!worktrees || (task?.inputs && !task.outputs)) return false;
  if (workOf(state, id).branch) return true;
  // A task that was reported in place is reviewed and checked there.
  if (task?.status === "in-review") return false;
  // What it builds on may be on a branch and not yet in the project's folder.
  const goals = [goalBranch(state, id), ...(task?.depends_on ?? []).map((other) => workOf(state, other).branch?.goal)];
  const chosen = flowOf(state, id)?.isolate;
  if (chosen !== undefined) return chosen;
  if (worktrees.isolate === "everyone" || goals.some((goal) => goal && worktrees.unlanded.has(goal))) return true;
  // A task that was begun in the project's folder is finished there.
  if (worktrees.isolate === "nobody" || workOf(state, id).spans?.length) return false;
  return !isPerson(memberOf(state.team, task?.assignee ?? ""));
}

/** The task itself, the other tasks of its goal, and all that these depend on. */
export function buildsOn(state: State, id: string): string[] {
  const { root } = workOf(state, id);
  const ids = new Set([id, ...[...state.tasks.keys()].filter((other) => root && workOf(state, other).root === root)]);
  for (const each of ids) {
    const task = state.tasks.get(each);
    for (const needed of task?.depends_on ?? []) ids.add(needed);
    for (const other of state.tasks.values()) if (other.parent === each) ids.add(other.id);
  }
  return [...ids];
}
