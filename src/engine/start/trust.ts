import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Alternative } from "../../core/protocol/settings/role.ts";
import { sandboxGrants } from "../../core/protocol/settings/sandbox.ts";
import { PLUGINS, pluginPowers } from "../../store/plugins.ts";
import type { Settings } from "../../store/settings.ts";
import { CONFIG, type Workspace } from "../../store/workspace.ts";
import { detectProject } from "../../system/detect/detect.ts";
import { digest } from "../../system/files/digest.ts";
import { readJson, replaceFile, writeJson } from "../../system/files/files.ts";
import { userStateFolder } from "../../system/files/folders.ts";
import { changedByOthers } from "../../system/git/foreign.ts";
import type { Repo } from "../../system/git/repo.ts";
import { hasSandbox } from "../../turns/permissions.ts";

/** Stored outside the project, so that a clone cannot supply it. */
interface Trust {
  powers: string[];
  /** The newest commit from elsewhere whose commands and permissions the user has confirmed. */
  commit?: string;
}

export interface Untrusted {
  powers: string[];
  confirm(): void;
}

export const markMadeHere = (workspace: Workspace): void => replaceFile(workspace.local("made-here"), "");

const isMadeHere = (workspace: Workspace): boolean => existsSync(workspace.local("made-here"));

/** The commands and wider permissions that came by clone, pull or copy, and that the user has yet to confirm. */
export async function untrustedPowers(
  workspace: Workspace,
  settings: Settings,
  repo: Repo | undefined,
): Promise<Untrusted | undefined> {
  const path = join(userStateFolder(), "trust", `${digest(workspace.root)}.json`);
  const trust = readJson<Trust>(path);
  const all = [...powersOf(settings), ...pluginPowers(workspace), ...(await detectedSetup(workspace, settings, repo))];
  const powers = all.filter((power) => !trust?.powers.includes(power));
  if (powers.length === 0) return undefined;

  const files = [CONFIG, PLUGINS, ...settings.agents.map(({ folder }) => `agents/${folder}/role.md`)];
  const commit = repo && (await changedByOthers(repo, files));
  const confirm = (): void => writeJson(path, { powers: all, commit } satisfies Trust);
  const isOwn = commit ? commit === trust?.commit : trust !== undefined || isMadeHere(workspace);
  if (!isOwn) return { powers, confirm };
  confirm();
  return undefined;
}

/** With no `setup` in the config a worktree gets the detected one, which runs the project's install scripts. */
async function detectedSetup(workspace: Workspace, { config }: Settings, repo?: Repo): Promise<string[]> {
  if (!repo || config.setup !== undefined || isMadeHere(workspace)) return [];
  const { setup } = await detectProject(workspace.project);
  return setup && !hasSandbox(config) ? [`setup (detected): ${setup}`] : [];
}

/** All that the workspace would run or allow beyond the defaults, a line for each. */
export function powersOf({ config, agents }: Settings): string[] {
  const listed = (label: string, values: (string | undefined)[]): string[] =>
    values.flatMap((value) => (value ? [`${label}: ${value}`] : []));
  const extras = (owner: string, { args, env }: { args: string[]; env: Record<string, string> }): string[] => [
    ...listed(`${owner} arguments`, [args.join(" ")]),
    ...listed(
      `${owner} environment`,
      Object.entries(env).map(([name, value]) => `${name}=${value}`),
    ),
  ];
  return [
    ...Object.entries(config.checks).flatMap(([name, line]) => listed(`check ${name}`, [line])),
    ...listed("setup", [config.setup]),
    ...listed("notify", [config.notify]),
    ...listed("copy into worktrees", config.copy),
    ...listed("allow", config.allow),
    ...listed("uses", config.uses),
    ...listed("sandbox", [config.sandbox === false ? "off" : undefined]),
    ...Object.entries(sandboxGrants(config) ?? {}).flatMap(([key, values]) => listed(`sandbox.${key}`, values)),
    ...Object.entries(config.providers).flatMap(([name, settings]) => [
      ...listed(`${name} path`, [settings.path]),
      ...extras(name, settings),
    ]),
    ...agents
      .filter(({ status }) => status === "active")
      .flatMap((agent) => [
        ...listed(`${agent.name} runs`, [agent.command]),
        ...listed(`${agent.name} permissions`, [["auto", "bypass"].find((level) => level === agent.permissions)]),
        ...listed(`${agent.name} allow`, agent.allow),
        ...listed(`${agent.name} uses`, agent.uses),
        ...extras(agent.name, agent),
        ...listed(`${agent.name} fallback`, agent.fallback.map(powerOf)),
        ...listed(`${agent.name} escalate`, agent.escalate.map(powerOf)),
      ]),
  ];
}

/** Nothing for an entry that only names a model. */
function powerOf(entry: Alternative): string | undefined {
  const { command, env, permissions, paid } = entry;
  return command || env || permissions || paid ? JSON.stringify(entry) : undefined;
}
