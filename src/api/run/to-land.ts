import type { Workspace } from "../../store/workspace.ts";
import { readJson, writeJson } from "../../system/files/files.ts";

const pathOf = (workspace: Workspace): string => workspace.local("to-land.json");

/** The goals that `--land` was given for, and that it has not yet acted on. */
export const wantedLanded = (workspace: Workspace): string[] => readJson(pathOf(workspace)) ?? [];

export function wantLanded(workspace: Workspace, goals: string[], wanted: boolean): void {
  const others = wantedLanded(workspace).filter((goal) => !goals.includes(goal));
  if (goals.length > 0) writeJson(pathOf(workspace), wanted ? [...others, ...goals] : others);
}
