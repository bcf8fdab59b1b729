import type { Task } from "../../core/protocol/task.ts";
import { commitsAbout } from "../../store/journal/journal-index.ts";
import type { Workspace } from "../../store/workspace.ts";

/** A task's text as it was given, without the notes and reports that the board has appended to it. */
export function askedOf(workspace: Workspace, { id, notes }: Task): string {
  let text = notes;
  for (const event of commitsAbout(workspace, `task:${id}`).flatMap(({ events }) => events)) {
    if (event.kind === "task-created" && event.task.id === id) text = event.task.notes;
    if (event.kind === "task-changed" && event.id === id && event.set.notes !== undefined) text = event.set.notes;
  }
  return text ?? "";
}
