import { askRun } from "../../store/lock/control.ts";
import type { Workspace } from "../../store/workspace.ts";

/**
 * Starts a run, or hands the task to the live one. If that run ends without acknowledging it, a new run is started, so
 * the goal is never lost.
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
