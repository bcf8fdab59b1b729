import { block } from "../../core/board/gates.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { isFinished } from "../../core/protocol/task.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { goalBranch } from "../../core/schedule/place.ts";
import { isRefusal } from "../../system/git/run.ts";
import { redact } from "../../system/secrets/redact.ts";
import type { Context } from "../context.ts";

/** The bot cannot go on with one task. That task is blocked, and the others go on. */
export class TaskFault extends Failure {}

export const isTaskFault = (error: unknown): error is Error => error instanceof TaskFault || isRefusal(error);

export function blockForFault(context: Context, id: string, error: Error): void {
  const task = context.state.tasks.get(id);
  if (!task || isFinished(task.status) || task.status === "blocked") return;
  // The fault may be that its goal's branch is gone, which the next try must then make again.
  context.run.readyGoals.delete(goalBranch(context.state, id));
  const text = `${oneLine(redact(error.message), 600)} When that is mended: rounds task update ${id} --status pending`;
  context.store.commit(block(context.state, task, { kind: "fault", text }));
}
