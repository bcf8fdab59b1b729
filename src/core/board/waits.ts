import { idNumber, isFinished, type Status, type Task } from "../protocol/task.ts";
import { groupBy } from "./group-by.ts";
import type { State } from "./state.ts";

export const MAX_IN_PROGRESS = 3;

export type Wait =
  | { kind: "request"; on: string }
  | { kind: "dependency"; on: string }
  /** `on` is cancelled or blocked, so this task cannot advance until someone steps in. */
  | { kind: "dead-end"; on: string; status: Status }
  | { kind: "subtask"; on: string };

export interface Waits {
  /** What an open task is waiting for, if anything. */
  of(task: Task): Wait | undefined;
  isReady(task: Task): boolean;
  subtasks(id: string): Task[];
}

/** The status of a task on the board or in the archive. */
export function statusOf(state: State, id: string): Status | undefined {
  const letter = state.archived[idNumber(id)];
  return state.tasks.get(id)?.status ?? (letter === "d" ? "done" : letter === "c" ? "cancelled" : undefined);
}

/** Works out what waits on what, once, in time proportional to the board. */
export function waitsIn(state: State): Waits {
  const children = groupBy(state.tasks.values(), (task) => (task.parent ? [task.parent] : []));
  const asked = new Map([...state.requests.values()].map((request) => [request.task, request.id]));
  const deadEnds = findDeadEnds(state);
  const canAdvance = ({ id, status }: Task): boolean =>
    !isFinished(status) && status !== "blocked" && !deadEnds.has(id);

  const of = (task: Task): Wait | undefined => {
    const request = asked.get(task.id);
    if (request) return { kind: "request", on: request };
    const deadEnd = deadEnds.get(task.id);
    if (deadEnd) return deadEnd;
    const dependency = task.depends_on?.find((id) => statusOf(state, id) !== "done");
    if (dependency) return { kind: "dependency", on: dependency };
    const subtask = children.get(task.id)?.find(canAdvance);
    return subtask && { kind: "subtask", on: subtask.id };
  };
  return {
    of,
    isReady: (task) => (task.status === "pending" || task.status === "in-progress") && !of(task),
    subtasks: (id) => children.get(id) ?? [],
  };
}

export function describeWait(wait: Wait): string {
  switch (wait.kind) {
    case "request":
      return `waits for the user's answer to ${wait.on}`;
    case "dependency":
      return `waits for ${wait.on}`;
    case "dead-end":
      return `cannot start: it depends on ${wait.on}, which is ${wait.status}`;
    case "subtask":
      return `waits for its subtask ${wait.on}`;
  }
}

/** The open tasks that depend on each task. */
export const dependentsIn = (state: State): Map<string, Task[]> =>
  groupBy(state.tasks.values(), (task) => (isFinished(task.status) ? [] : (task.depends_on ?? [])));

function findDeadEnds(state: State): Map<string, Wait> {
  const dependents = dependentsIn(state);
  const found = new Map<string, Wait>();
  for (const on of dependents.keys()) {
    const status = statusOf(state, on);
    if (status !== "cancelled" && status !== "blocked") continue;
    const behind = [on];
    for (const id of behind) {
      for (const task of dependents.get(id) ?? []) {
        if (found.has(task.id)) continue;
        found.set(task.id, { kind: "dead-end", on, status });
        behind.push(task.id);
      }
    }
  }
  return found;
}
