import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { RECRUITER } from "../../core/board/team.ts";
import { reviewGate } from "../../core/protocol/gate.ts";
import { ABILITIES, DEFAULT_PROVIDER, isModel } from "../../core/protocol/settings/abilities.ts";
import type { Config } from "../../core/protocol/settings/config.ts";
import { PROVIDERS, type ProviderName } from "../../core/protocol/settings/role.ts";
import { extrasOf } from "../../providers/start/extras.ts";
import type { Settings } from "../../store/settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import { addAgents, recruitFor } from "../team/agents.ts";

export const DEFAULT_TEAM = ["engineer", "reviewer"];
export const DEFAULT_GOAL_GATES = [reviewGate("reviewer").name];

/** The agent CLI that the user has: the recruiter's if they have changed that, or else the first that is installed. */
export function providerAtHand({ config, agents }: Pick<Settings, "config" | "agents">): ProviderName {
  const recruiter = agents.find(({ name }) => name === RECRUITER);
  if (recruiter && isModel(recruiter) && recruiter.provider !== DEFAULT_PROVIDER) return recruiter.provider;
  const clis = PROVIDERS.filter((provider) => isModel({ provider }) && !ABILITIES[provider].needsCommand);
  return [DEFAULT_PROVIDER as ProviderName, ...clis].find((name) => isInstalled(name, config)) ?? DEFAULT_PROVIDER;
}

function isInstalled(provider: ProviderName, { providers }: Config): boolean {
  if (extrasOf(provider, { path: providers[provider]?.path, args: [], env: {} }).path) return true;
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, provider)));
}

export function addDefaultTeam(workspace: Workspace, provider: ProviderName): void {
  const settings = provider === DEFAULT_PROVIDER ? {} : { provider };
  const recruits = DEFAULT_TEAM.map((name) => recruitFor(workspace, name, settings));
  addAgents(workspace, recruits, { announce: false });
}
