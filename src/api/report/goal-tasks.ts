import { fork, type State, workOf } from "../../core/board/state.ts";
import { waitsIn } from "../../core/board/waits.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { idNumber, type Task } from "../../core/protocol/task.ts";
import { commitsAbout } from "../../store/journal/journal-index.ts";
import type { Workspace } from "../../store/workspace.ts";
import { archivedTasks, withSubtasks, withTask } from "../queries/tasks.ts";

export interface GoalTasks {
  /** A state that holds them all, archived or not. */
  state: State;
  goal: Task;
  /** The goal and every task that came of it, by id. */
  tasks: Task[];
}

/** The goal that a task belongs to, with all its tasks. A task without a goal counts as one, with its subtasks. */
export function goalTasks(workspace: Workspace, current: State, ref: string): GoalTasks {
  const named = withTask(workspace, current, ref);
  const found = withSubtasks(workspace, named.state, workOf(named.state, named.task.id).root ?? named.task.id);
  const goal = found.task;
  const state = withArchived(workspace, found.state, goal.id);
  const waits = waitsIn(state);
  const tasks = new Set([goal, ...[...state.tasks.values()].filter(({ id }) => workOf(state, id).root === goal.id)]);
  for (const { id } of tasks) for (const subtask of waits.subtasks(id)) tasks.add(subtask);
  return { state, goal, tasks: [...tasks].sort((a, b) => idNumber(a.id) - idNumber(b.id)) };
}

function withArchived(workspace: Workspace, state: State, goal: string): State {
  if (!state.archived) return state;
  const missing = commitsAbout(workspace, `goal:${goal}`)
    .flatMap(({ events }) => events)
    .flatMap((event) => (event.kind === "task-created" && event.root === goal ? [event.task.id] : []))
    .filter((id) => !state.tasks.has(id));
  if (missing.length === 0) return state;
  const restored = fork(state);
  for (const { task, work } of archivedTasks(workspace, missing)) {
    if (state.tasks.has(task.id)) continue;
    restored.tasks.set(task.id, task);
    restored.work.set(task.id, work);
  }
  return restored;
}

/** What `rounds report` is about when no goal is named. */
export function latestGoal(state: State): string {
  const id = state.latestGoal ?? [...state.tasks.values()].findLast(({ parent }) => !parent)?.id;
  if (id) return id;
  throw new Failure('There is no goal to report on. Give the team one with: rounds run "your goal"');
}
