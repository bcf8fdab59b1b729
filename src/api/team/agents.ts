import { cpSync, existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { extraPowers } from "../../core/board/proposal-text.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { nameFault, readName } from "../../core/protocol/names.ts";
import { readRole } from "../../core/protocol/settings/read-role.ts";
import type { Role } from "../../core/protocol/settings/role.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { packageRoot } from "../../installation.ts";
import { entriesOf, entryNamed, roleIn } from "../../store/catalogue.ts";
import { type Agent, agentNamed, loadSettings, type Settings } from "../../store/settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import { listFolder, readText } from "../../system/files/files.ts";
import { type Caller, callerOf, theUser } from "../caller.ts";
import { send } from "../messages/send.ts";
import { type RoleFields, roleFile } from "./role-file.ts";

/** A new agent. `file` is the text of its `role.md`. */
export interface Recruit {
  name: string;
  file: string;
  preset?: string;
  /** Puts the rest of its folder in place. Unset: a copy of `_example`. */
  populate?(folder: string): void;
}

/** Who may manage the team: the user, or an agent in a session that the user opened. Never a turn. */
export function manager(workspace: Workspace, verb: string): Caller {
  const caller = callerOf(workspace);
  return caller.vouched ? caller : theUser(workspace, verb);
}

/** `settings` are its front matter, and `text` its role. With no text, a preset of its name is used. */
export function recruitFor(
  workspace: Workspace,
  name: string,
  settings: RoleFields,
  text?: string,
  preset?: string,
): Recruit {
  const plain = text?.trim() || settings.command;
  const base = preset
    ? entryNamed(workspace, "preset", preset)
    : entriesOf(workspace, "preset").find((entry) => !plain && entry.name === readName(name));
  if (base) roleIn(base);
  const example = base ? undefined : readRole(readText(join(exampleOf(workspace), "role.md")) ?? "", "_example").text;
  return { name, preset: base?.name, file: roleFile(base?.text ?? "", settings, text?.trim() || example) };
}

/** Makes all of them or none, and announces them. */
export function addAgents(workspace: Workspace, recruits: Recruit[], { announce = true } = {}): Agent[] {
  manager(workspace, "add an agent");
  const made = inOrder(
    workspace,
    recruits.map((recruit) => ({ ...recruit, role: vetted(workspace, recruit, recruits) })),
  );
  const wide = made.find(({ role }) => widerPowers(role).length > 0)?.role;
  if (wide) theUser(workspace, `give an agent ${widerPowers(wide).join(", ")}`);

  for (const { file, populate, role } of made) {
    const { name } = role;
    // Build the folder under another name and rename it, so that a live run never reads the example's role.
    const draft = workspace.path("agents", `_new-${name}`);
    rmSync(draft, { recursive: true, force: true });
    if (populate) populate(draft);
    else cpSync(exampleOf(workspace), draft, { recursive: true });
    writeFileSync(join(draft, "role.md"), file);
    renameSync(draft, workspace.path("agents", name));
  }
  const agents = made.map(({ role }) => ({ ...role, folder: role.name }));
  if (announce) announceJoining(workspace, agents);
  return agents;
}

/** One message for all, as sending one reads every role again. */
function announceJoining(workspace: Workspace, agents: Agent[]): void {
  const [first, ...others] = agents.filter(({ status }) => status === "active");
  if (!first) return;
  const { name, description } = first;
  const more =
    others.length > 0 ? `, with ${others.map((other) => other.name).join(", ")}` : description && `: ${description}`;
  send(workspace, { name, vouched: false }, { subject: oneLine(`${name} joins the team${more}`, 160) });
}

/** What a role may do beyond the default. */
export const widerPowers = (role: Role): string[] => [
  ...(role.permissions === "auto" || role.permissions === "bypass" ? [`permissions: ${role.permissions}`] : []),
  ...extraPowers(role),
];

function vetted(workspace: Workspace, recruit: Recruit, all: Recruit[]): Role {
  const name = readName(recruit.name);
  const fault = nameFault(name);
  if (fault) throw new Failure(`${fault}.`);
  if (all.filter((other) => readName(other.name) === name).length > 1)
    throw new Failure(`Two of the roles are named ${name}. Rename one.`);
  const taken = listFolder(workspace.path("agents")).find((entry) => readName(entry.name) === name);
  if (!taken) return readRole(recruit.file, name);
  const left = loadSettings(workspace).agents.some((agent) => agent.name === name && agent.status !== "active");
  const wayOut = left ? `bring it back with: rounds agent wake ${name}` : "edit its role.md.";
  throw new Failure(`agents/${taken.name} is there already. Choose another name, or ${wayOut}`);
}

/** Leads first, so that the roster is valid after each addition. */
function inOrder<R extends { role: Role }>(workspace: Workspace, recruits: R[]): R[] {
  const settings = loadSettings(workspace);
  const isNew = (name?: string): boolean => recruits.some(({ role }) => role.name === name);
  const ordered = recruits.filter(({ role }) => !isNew(role.reports_to));
  for (const { role } of ordered) {
    if (role.reports_to && !isNew(role.reports_to)) memberNamed(settings, role.reports_to);
    ordered.push(...recruits.filter((other) => other.role.reports_to === role.name));
  }
  const circle = recruits.filter((recruit) => !ordered.includes(recruit)).map(({ role }) => role.name);
  if (circle.length > 0) throw new Failure(`reports_to goes in a circle among ${circle.join(", ")}. Remove one link.`);
  return ordered;
}

/** An agent with a folder of its own, which a temp is not. */
export function memberNamed(settings: Settings, given: string): Agent {
  const agent = agentNamed(settings, readName(given));
  if (settings.agents.includes(agent)) return agent;
  throw new Failure(
    `${agent.name} is a temp, which goes when its task is finished. Name ${readName(agent.folder)} instead.`,
  );
}

function exampleOf(workspace: Workspace): string {
  const own = workspace.path("agents", "_example");
  return existsSync(own) ? own : join(packageRoot, "agents", "_example");
}
