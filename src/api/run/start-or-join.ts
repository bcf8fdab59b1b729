import { askRun } from "../../store/lock/control.ts";
import type { Workspace } from "../../store/workspace.ts";

/**
 * Starts a run, or hands the task to the one that is live. That run confirms it, or else has ended and is not in the way,
 * so a goal is never left with a run that does not know of it.
 */
export async function startOrJoin<T extends { kind: string }>(
  workspace: Workspace,
  task: string | undefined,
  start: () => Promise<T>,
): Promise<T> {
  for (;;) {
    const started = await start();
    if (started.kind !== "busy" || !task) return started;
    if ((await askRun(workspace, { kind: "include", task })) === "done") return started;
  }
}
