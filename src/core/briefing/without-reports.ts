import { workOf } from "../board/state.ts";
import { NOTE_BREAK, type Task } from "../protocol/task.ts";
import type { Material } from "./material.ts";

/** A task without the reports that the board appends to its notes, where they would pass for the user's words. */
export function withoutReports({ state, reportsOn }: Material, task: Task): Task {
  const { summary, findings, revisions } = workOf(state, task.id);
  if (!task.notes) return task;
  // Only a task that came back has more than one report, so the others need no search of the journal.
  const earlier = findings?.length || revisions?.length ? (reportsOn?.(task.id) ?? []) : [];
  let notes = `${NOTE_BREAK}${task.notes}${NOTE_BREAK}`;
  for (const report of [...earlier, summary])
    if (report) notes = notes.replace(`${NOTE_BREAK}${report}${NOTE_BREAK}`, NOTE_BREAK);
  return { ...task, notes: notes.slice(NOTE_BREAK.length, -NOTE_BREAK.length) };
}
