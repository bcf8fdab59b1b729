import type { Commit } from "../../core/board/event.ts";
import { idNumber, type Status, type Task } from "../../core/protocol/task.ts";
import { acrossRound } from "../../store/journal/past-rounds.ts";
import type { Workspace } from "../../store/workspace.ts";
import { type Card, cardsOf } from "./cards.ts";

export interface Change extends Pick<Task, "id" | "title" | "status"> {
  /** Unset for a task that the round created. */
  was?: Status;
  /** The other fields that changed. */
  fields: string[];
}

const FOLLOW_STATUS = ["status", "start", "done"];

/** The board at the end of a round, and how it differs from the board at its start. */
export function roundBoard(
  workspace: Workspace,
  round: number,
  commits: Commit[],
): { cards: Card[]; changes: Change[] } {
  const { before, after } = acrossRound(workspace, round);
  const archived = commits
    .flatMap(({ events }) => events)
    .flatMap((event) => (event.kind === "tasks-archived" ? event.tasks : []))
    .filter(({ id }) => !after.tasks.has(id));
  const tasks = [...archived, ...after.tasks.values()].sort((a, b) => idNumber(a.id) - idNumber(b.id));
  const changes = tasks.flatMap((task): Change[] => {
    const old = before.tasks.get(task.id);
    const fields = old ? differences(old, task) : [];
    if (old?.status === task.status && fields.length === 0) return [];
    return [{ id: task.id, title: task.title, status: task.status, was: old?.status, fields }];
  });
  const changed = new Set(changes.map(({ id }) => id));
  return {
    cards: cardsOf(
      after,
      tasks.filter(({ id }) => after.tasks.has(id) || changed.has(id)),
    ),
    changes,
  };
}

function differences(old: Task, task: Task): string[] {
  if (old === task) return [];
  const keys = Object.keys({ ...old, ...task }) as (keyof Task)[];
  return keys.filter((key) => !FOLLOW_STATUS.includes(key) && JSON.stringify(old[key]) !== JSON.stringify(task[key]));
}
