import { rmSync } from "node:fs";
import { including } from "../../core/board/patch.ts";
import type { Workspace } from "../../store/workspace.ts";
import { readJson, writeJson } from "../../system/files/files.ts";

/** What an agent working by hand has been shown since its last `end-turn`. */
interface Shown {
  mail: string[];
  task?: string;
}

const shownPath = (workspace: Workspace, agent: string): string => workspace.local("shown", `${agent}.json`);

export const shownTo = (workspace: Workspace, agent: string): Shown | undefined =>
  readJson(shownPath(workspace, agent));

export function noteShown(workspace: Workspace, agent: string, { mail, task }: Shown): void {
  const before = shownTo(workspace, agent);
  writeJson(shownPath(workspace, agent), { mail: including(before?.mail, ...mail), task: task ?? before?.task });
}

export const forgetShown = (workspace: Workspace, agent: string): void =>
  rmSync(shownPath(workspace, agent), { force: true });
