import { workOf } from "../../core/board/state.ts";
import type { Workspace } from "../../store/workspace.ts";
import { ifPossible, readJson, writeJson } from "../../system/files/files.ts";
import type { RunEvent } from "../../turns/run-event.ts";

const pathOf = (workspace: Workspace): string => workspace.local("goal-parallel.json");

const readAll = (workspace: Workspace): Record<string, number> => readJson(pathOf(workspace)) ?? {};

/** The `--parallel` that a goal was last worked on with. A revision of the goal uses it again. */
export const goalParallel = (workspace: Workspace, goal: string): number | undefined => readAll(workspace)[goal];

/** Records a run's `--parallel` for each goal that gets a turn in it. */
export function trackGoalParallel(workspace: Workspace, parallel: number, event: RunEvent): void {
  if (event.kind !== "committed") return;
  for (const change of event.commit.events) {
    const goal = change.kind === "turn-started" && change.turn.task && workOf(event.after, change.turn.task).root;
    if (goal && goalParallel(workspace, goal) !== parallel)
      ifPossible(() => writeJson(pathOf(workspace), { ...readAll(workspace), [goal]: parallel }));
  }
}
