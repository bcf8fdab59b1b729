import type { Status, Task } from "../../core/protocol/task.ts";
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
export function roundBoard(workspace: Workspace, round: number): { cards: Card[]; changes: Change[] } {
  const { before, after } = acrossRound(workspace, round);
  const changes = [...after.tasks.values()].flatMap((task): Change[] => {
    const old = before.tasks.get(task.id);
    const fields = old ? differences(old, task) : [];
    if (old?.status === task.status && fields.length === 0) return [];
    return [{ id: task.id, title: task.title, status: task.status, was: old?.status, fields }];
  });
  return { cards: cardsOf(after), changes };
}

function differences(old: Task, task: Task): string[] {
  if (old === task) return [];
  const keys = Object.keys({ ...old, ...task }) as (keyof Task)[];
  return keys.filter((key) => !FOLLOW_STATUS.includes(key) && JSON.stringify(old[key]) !== JSON.stringify(task[key]));
}
