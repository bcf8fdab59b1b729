import { readFileSync } from "node:fs";
import { asMember, findAgent, type Team } from "../core/board/team.ts";
import { Failure } from "../core/protocol/failure.ts";
import { parseGate, reviewerOf } from "../core/protocol/gate.ts";
import { nameFault } from "../core/protocol/names.ts";
import type { Config } from "../core/protocol/settings/config.ts";
import { readConfig } from "../core/protocol/settings/read-config.ts";
import { readRole } from "../core/protocol/settings/read-role.ts";
import type { Role } from "../core/protocol/settings/role.ts";
import { decodeFile } from "../core/protocol/text/decode.ts";
import { didYouMean } from "../core/protocol/text/suggest.ts";
import { version } from "../installation.ts";
import { ifThere, listFolder, readJson, replaceCache } from "../system/files/files.ts";
import { CONFIG, type Workspace } from "./workspace.ts";

export type Agent = Role & { folder: string };

/** What the user has written: the config and the roles. */
export interface Settings {
  config: Config;
  /** By name. */
  agents: Agent[];
  team: Team;
}

/** Throws a `Failure` that names the file and line of any fault. */
export function loadSettings(workspace: Workspace): Settings {
  const configText = savedText(workspace, CONFIG) ?? "";
  const roles = roleTexts(workspace);
  // Loading the YAML parser takes as long as the rest of a command, so the parsed settings are cached by their text.
  const source = JSON.stringify([version, configText, roles]);
  const kept = readJson<{ source: string; settings: Settings }>(workspace.local("settings.json"));
  if (kept?.source === source) return kept.settings;

  const config = readConfig(configText);
  const agents = roles.map(([folder, text]) => ({ ...readRole(text, folder), folder }));
  agents.sort((a, b) => (a.name < b.name ? -1 : 1));
  checkRoster(agents, config);
  const settings = { config, agents, team: teamOf(agents, config) };
  replaceCache(workspace.local("settings.json"), JSON.stringify({ source, settings }));
  return settings;
}

export function agentNamed({ agents }: Settings, name: string): Agent {
  const agent = findAgent(agents, name);
  if (agent) return agent;
  const names = agents.map((agent) => agent.name);
  throw new Failure(`There is no agent "${name}".${didYouMean(name, names)} See the team with: rounds agent list`);
}

const savedText = (workspace: Workspace, path: string): string | undefined =>
  ifThere(() => decodeFile(readFileSync(workspace.path(path)), path));

function roleTexts(workspace: Workspace): [folder: string, text: string][] {
  return listFolder(workspace.path("agents")).flatMap((entry) => {
    const text = /^[_.]/.test(entry.name) ? undefined : savedText(workspace, `agents/${entry.name}/role.md`);
    if (text === undefined) return [];
    const fault = entry.isSymbolicLink() ? "it is a link. Put the folder itself here" : nameFault(entry.name);
    if (fault) throw new Failure(`agents/${entry.name}: ${fault}. A folder whose name starts with _ is not an agent.`);
    return [[entry.name, text] as [string, string]];
  });
}

function checkRoster(agents: Agent[], config: Config): void {
  const names = agents.map(({ name }) => name);
  const unknown = (name: string): string => `"${name}" is not an agent.${didYouMean(name, names)}`;
  for (const { name, folder, reports_to } of agents) {
    const twin = agents.find((other) => other.name === name && other.folder !== folder);
    if (twin)
      throw new Failure(
        `agents/${folder} and agents/${twin.folder} have the same name, as names ignore case. Rename one.`,
      );
    if (reports_to && !names.includes(reports_to))
      throw new Failure(`agents/${folder}/role.md: reports_to ${unknown(reports_to)}`);
    const chain = [name];
    for (const link of chain) {
      const lead = agents.find((agent) => agent.name === link)?.reports_to;
      if (lead === name)
        throw new Failure(
          `agents/${folder}/role.md: reports_to goes in a circle (${[...chain, name].join(" → ")}). Remove one link.`,
        );
      if (lead && !chain.includes(lead)) chain.push(lead);
    }
  }
  for (const key of ["gates", "goal_gates"] as const) {
    const reviewer = config[key]
      .map((gate) => reviewerOf(parseGate(gate)))
      .find((name) => name && !names.includes(name));
    if (reviewer) throw new Failure(`${CONFIG}: the reviewer in ${key}, ${unknown(reviewer)}`);
  }
}

function teamOf(agents: Agent[], { checks, gates, goal_gates, limits }: Config): Team {
  const members = agents.map((agent) => asMember(agent, agent.folder));
  return {
    members,
    checks: Object.keys(checks),
    gates,
    goalGates: goal_gates.length > 0 ? goal_gates : undefined,
    attempts: limits.attempts,
  };
}
