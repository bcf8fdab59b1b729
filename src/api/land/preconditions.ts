import { headlessTurns, type State, workOf } from "../../core/board/state.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { isTaskId } from "../../core/protocol/task.ts";
import { readRef } from "../../core/protocol/values.ts";
import { goalBranch, goalName, SHARED_GOAL } from "../../core/schedule/place.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { Repo } from "../../system/git/repo.ts";
import { withTask } from "../queries/tasks.ts";
import { repoOf } from "../repo.ts";

/** Naming a task selects the goal that it belongs to. */
export function namedGoal(workspace: Workspace, current: State, ref: string): string {
  const name = goalName(ref.trim());
  if (name.toLowerCase() === goalName(SHARED_GOAL)) return SHARED_GOAL;
  if (!isTaskId(readRef(name))) {
    throw new Failure(
      `"${ref}" is not a goal. Give its task's id, such as T-001, or work for the tasks that have no goal.`,
      EXIT.usage,
    );
  }
  const { state, task } = withTask(workspace, current, name);
  return workOf(state, task.id).branch?.goal ?? goalBranch(state, task.id);
}

export function severalGoals(goals: string[]): Failure {
  const commands = goals.map((goal) => `  rounds land ${goalName(goal)}`);
  return new Failure(`Several goals have work that waits. Name one:\n${commands.join("\n")}`, EXIT.usage);
}

export function refuseDuringTurn(state: State): void {
  const editing = headlessTurns(state).find(({ kind, place }) => kind === "execute" && place === "in-place");
  if (!editing) return;
  const fault = `${editing.agent} is working on ${editing.task} in the project's folder, and landing would get in its way.`;
  throw new Failure(`${fault} Land when that turn has ended, or after: rounds stop`, EXIT.error, {
    fault,
    wayOut: { kind: "wait-or-stop" },
  });
}

export async function needRepo(workspace: Workspace): Promise<Repo> {
  const repo = await repoOf(workspace);
  if (repo) return repo;
  throw new Failure(`${workspace.project} is not a git repository, so all work is already in its folder.`);
}
