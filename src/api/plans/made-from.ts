import { relative } from "node:path";
import type { State } from "../../core/board/state.ts";
import { statusOf } from "../../core/board/waits.ts";
import { USER } from "../../core/protocol/message/message.ts";
import type { Task } from "../../core/protocol/task.ts";
import { commitsAbout } from "../../store/journal/journal-index.ts";
import type { Workspace } from "../../store/workspace.ts";
import { digest } from "../../system/files/digest.ts";
import { redact } from "../../system/secrets/redact.ts";
import { askedOf } from "../queries/asked.ts";

/** The `key` of the goal made from a file. Its items' keys are this, a slash and a suffix. */
export const fileKey = (workspace: Workspace, path: string | undefined, name = ""): string =>
  `file-${digest(`${path ? relative(workspace.project, path) : ""}\n${name}`)}`;

/** The newest task for each key of that file, archived ones too. */
export function tasksByKey(workspace: Workspace, state: State, source: string): Map<string, string> {
  const found = new Map<string, string>();
  for (const event of commitsAbout(workspace, `source:${source}`).flatMap(({ events }) => events)) {
    if (event.kind !== "task-created" || event.task.created_by !== USER) continue;
    if (event.key?.startsWith(source) && statusOf(state, event.task.id)) found.set(event.key, event.task.id);
  }
  for (const [key, id] of state.keys)
    if (key.startsWith(`${USER}:${source}`)) found.set(key.slice(USER.length + 1), id);
  return found;
}

/** Whether this is a task's text, apart from the notes that were added to it later. */
export function hasText(workspace: Workspace, task: Task, text = ""): boolean {
  const [notes, wanted] = [task.notes ?? "", redact(text).trim()];
  return notes === wanted || (notes.startsWith(wanted) && askedOf(workspace, task) === wanted);
}

/** The fields of an update that gives a task new text. Work that was reported on the old text is taken up again. */
export const rewrite = ({ id, status }: Task, place: string): Record<string, unknown> => ({
  type: "task-update",
  ref: id,
  subject: `${place} has changed`,
  body: `The user has changed ${place}. The text above replaces all that you were given before.`,
  status: status === "in-review" || status === "blocked" ? "pending" : undefined,
});
