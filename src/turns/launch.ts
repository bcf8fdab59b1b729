import { join, relative } from "node:path";
import type { Turn } from "../core/board/state.ts";
import { instructions } from "../core/briefing/instructions.ts";
import type { Launch } from "../providers/launch.ts";
import { agentNamed, type Settings } from "../store/settings.ts";
import type { Workspace } from "../store/workspace.ts";
import { readText } from "../system/files/files.ts";
import { providerSettings } from "./provider-settings.ts";

/** A turn outside a run has no id, and no share of a budget. */
type Subject = Pick<Turn, "agent" | "kind" | "task"> & Partial<Pick<Turn, "id" | "share">>;

/** What the provider is given for a turn in `cwd`. */
export function launchFor(
  workspace: Workspace,
  settings: Settings,
  turn: Subject,
  cwd: string,
  prompt: string,
): Launch {
  const { config } = settings;
  const role = agentNamed(settings, turn.agent);
  const agentFolder = workspace.path("agents", role.folder);
  const executes = turn.kind === "execute";
  return {
    role,
    settings: providerSettings(workspace, config, role.provider),
    cwd,
    protect: [...new Set([workspace.root, join(cwd, relative(workspace.project, workspace.root))])],
    agentFolder,
    scratch: workspace.local("agents", role.name),
    permissions: executes ? (role.permissions ?? "edit") : "read-only",
    allow: executes ? [...config.allow, ...role.allow] : [],
    checks: turn.kind === "plan" ? [] : Object.values(config.checks),
    uses: [...new Set([...config.uses, ...role.uses])],
    instructions: instructions(role, readText(join(agentFolder, "CLAUDE.md")) ?? ""),
    prompt,
    env: {
      ROUNDS_AGENT: role.name,
      ROUNDS_PHASE: turn.kind === "plan" ? "plan" : "execute",
      ROUNDS_TASK: turn.task ?? "",
      ROUNDS_WORKSPACE: workspace.root,
      ...(turn.id && { ROUNDS_TURN: turn.id, ROUNDS_TURN_MARK: turn.id }),
    },
    budget: turn.share ?? { tokens: config.limits.tokens },
  };
}

export const transcriptPath = (workspace: Workspace, turn: string): string => workspace.local("turns", `${turn}.jsonl`);
