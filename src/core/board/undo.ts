import { BOT, USER } from "../protocol/message/message.ts";
import type { Task } from "../protocol/task.ts";
import { alert, type Event } from "./event.ts";
import { reopen } from "./gates.ts";
import { groupBy } from "./group-by.ts";
import type { State } from "./state.ts";
import { isActive } from "./team.ts";

/** The reported and done tasks that depend on this one, directly or not. A parent depends on its subtasks. */
export function builtOn(tasks: Task[], id: string): Task[] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const dependents = groupBy(tasks, (task) => task.depends_on ?? []);
  const reached = new Set([id]);
  for (const current of reached) {
    const parent = byId.get(byId.get(current)?.parent ?? "");
    for (const task of [...(dependents.get(current) ?? []), ...(parent ? [parent] : [])])
      if (task.status !== "cancelled") reached.add(task.id);
  }
  return tasks.filter((task) => task.id !== id && reached.has(task.id) && ["done", "in-review"].includes(task.status));
}

/** These tasks and all the others of their workflows, whose results the stages need in order to be done again. */
export function withTheirWorkflows(tasks: Task[], some: Task[]): Task[] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const goalOf = (task?: Task): string | undefined =>
    task?.stage ? goalOf(byId.get(task.parent ?? "")) : task?.workflow && task.id;
  const goals = new Set(some.flatMap((task) => goalOf(task) ?? []));
  return tasks.filter((task) => some.some(({ id }) => id === task.id) || goals.has(goalOf(task) ?? ""));
}

/** What follows on the board once a task's change has been taken back. */
export function undone(state: State, task: Task, dependents: Task[], why: string): Event[] {
  const { id, assignee } = task;

  const told = `The user undid ${id}, and its change is gone${why ? `: ${why}` : "."}`;
  const builtOnIt = `the user undid ${id}, which it built on. Its own change is still there`;
  return [
    ...(task.status === "cancelled" ? [] : reopen(task, USER)),
    {
      kind: "task-changed",
      id,
      by: USER,
      set: { commit: null, concerns: null, result: null },
      note: told,
      quiet: true,
    },
    { kind: "change-undone", id },
    { kind: "feedback-given", id, feedback: { cause: "the user undid its change", evidence: why } },
    ...(isActive(state.team, assignee) ? [alert(assignee, told)] : []),
    ...dependents.flatMap((other): Event[] => [
      ...reopen(other, USER),
      other.assignee === BOT
        ? { kind: "feedback-cleared", id: other.id }
        : { kind: "feedback-given", id: other.id, feedback: { cause: builtOnIt, evidence: why } },
    ]),
  ];
}
