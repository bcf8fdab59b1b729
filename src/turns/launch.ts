import { delimiter, join } from "node:path";
import type { Turn } from "../core/board/turn.ts";
import { accessSection } from "../core/briefing/access-section.ts";
import { instructions } from "../core/briefing/instructions.ts";
import { isModel } from "../core/protocol/settings/abilities.ts";
import { NO_GRANTS, sandboxGrants } from "../core/protocol/settings/sandbox.ts";
import type { Launch } from "../providers/launch.ts";
import type { Settings } from "../store/settings.ts";
import type { Workspace } from "../store/workspace.ts";
import { readText } from "../system/files/files.ts";
import { folderEnvironment } from "../system/git/folder-environment.ts";
import { AGENTS_GIT } from "../system/git/others-changes.ts";
import { accessFor } from "./access.ts";
import { accessFacts } from "./access-facts.ts";
import { providerSettings } from "./provider-settings.ts";
import { roleFor } from "./role-for.ts";

/** A turn outside a run has no id, and no share of a budget. */
type Subject = Pick<Turn, "agent" | "kind" | "task"> & Partial<Pick<Turn, "id" | "share" | "using">>;

/** What the provider is given for a turn in `cwd`. */
export function launchFor(
  workspace: Workspace,
  settings: Settings,
  turn: Subject,
  cwd: string,
  prompt: string,
): Launch {
  const { config } = settings;
  const role = roleFor(settings, turn.agent, turn.using?.via);
  const agentFolder = workspace.path("agents", role.folder);
  const scratch = workspace.local("agents", role.name);
  const { PATH, ...folderEnv } = folderEnvironment(cwd, "agent");
  const path: Record<string, string> = PATH ? { PATH } : {};
  const access = accessFor(
    workspace,
    config,
    role,
    turn.kind,
    cwd,
    PATH ? { PATH: join(scratch, "bin") + delimiter + PATH } : {},
  );
  const launch: Launch = {
    role,
    settings: providerSettings(workspace, config, role.provider),
    cwd,
    project: workspace.project,
    ...access,
    agentFolder,
    scratch,
    uses: [...new Set([...config.uses, ...role.uses])],
    instructions: instructions(role, readText(join(agentFolder, "CLAUDE.md")) ?? ""),
    prompt,
    env: {
      ...folderEnv,
      ...(!access.sandbox && path),
      ...(cwd === workspace.project && AGENTS_GIT),
      ROUNDS_AGENT: role.name,
      ROUNDS_PHASE: turn.kind === "plan" ? "plan" : "execute",
      ROUNDS_TASK: turn.task ?? "",
      ROUNDS_WORKSPACE: workspace.root,
      ...(turn.id && { ROUNDS_TURN: turn.id, ROUNDS_TURN_MARK: turn.id }),
    },
    budget: turn.share ?? { tokens: config.limits.tokens },
  };
  if (!prompt || !isModel(role)) return launch;
  const facts = accessFacts(launch, turn.kind, sandboxGrants(config) ?? NO_GRANTS);
  const section = `\n${accessSection(facts)}\n`;
  return { ...launch, prompt: prompt + section, access: section };
}

export const transcriptPath = (workspace: Workspace, turn: string): string => workspace.local("turns", `${turn}.jsonl`);
