import { join } from "node:path";
import { RECRUITER } from "../../core/board/team.ts";
import { readName } from "../../core/protocol/names.ts";
import { packageRoot } from "../../installation.ts";
import { loadSettings } from "../../store/settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import { readOrEmpty } from "../../system/files/files.ts";
import { addAgents } from "./agents.ts";

const BUILT_IN = [RECRUITER, "antigravity"];

/** Adds an agent that comes with the package, if that is who is meant and the workspace lacks it. True if it did. */
export function addBuiltInAgent(workspace: Workspace, given: string): boolean {
  const name = readName(given);
  if (!BUILT_IN.includes(name) || loadSettings(workspace).agents.some((agent) => agent.name === name)) return false;
  addAgents(workspace, [{ name, file: readOrEmpty(join(packageRoot, "agents", name, "role.md")) }]);
  return true;
}
