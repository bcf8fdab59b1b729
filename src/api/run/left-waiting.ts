import { rmSync } from "node:fs";
import type { State } from "../../core/board/state.ts";
import { isOpen } from "../../core/board/state.ts";
import { loadState } from "../../store/journal/history.ts";
import type { Workspace } from "../../store/workspace.ts";
import { readJson, writeJson } from "../../system/files/files.ts";

/** The options of a run that ended as waiting. A turn that is then taken by hand reuses them. */
export interface LeftWaiting {
  task?: string;
  isolate?: boolean;
}

const pathOf = (workspace: Workspace): string => workspace.local("left-waiting.json");

export function leftWaiting(workspace: Workspace, state?: State): LeftWaiting {
  const left = readJson<LeftWaiting>(pathOf(workspace)) ?? {};
  return left.task && !isOpen(state ?? loadState(workspace).state, left.task) ? {} : left;
}

export function leaveWaiting(workspace: Workspace, terms?: LeftWaiting): void {
  if (terms?.task || terms?.isolate !== undefined) writeJson(pathOf(workspace), terms);
  else rmSync(pathOf(workspace), { force: true });
}

/** The command that continues the run with the same options. */
export const runAgain = ({ task, isolate }: LeftWaiting): string =>
  ["rounds run", task, isolate && "--isolate", isolate === false && "--in-place"].filter(Boolean).join(" ");
