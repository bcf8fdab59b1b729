import { USER } from "../protocol/message/message.ts";
import type { Role } from "../protocol/settings/role.ts";
import { idNumber, taskId } from "../protocol/task.ts";
import { didYouMean } from "../protocol/text/suggest.ts";
import type { Member, Team } from "./schema/records.ts";

export type { Member, Team } from "./schema/records.ts";

export const RECRUITER = "recruiter";

const TEMP = /^(.+)-t([1-9]\d*)$/;

export const asMember = ({ name, description, provider, status, reports_to }: Role, folder = name): Member => ({
  name,
  folder,
  description,
  provider,
  status,
  reports_to,
});

export const memberOf = (team: Team, name: string): Member | undefined => findAgent(team.members, name);

/** The folder of an agent, or of the one that a temp copies, from the workspace. */
export const agentPath = (team: Team, name: string): string => `agents/${memberOf(team, name)?.folder ?? name}`;

/** A temp is a copy of an agent that exists for one task. It has no folder: its name says whose copy it is. */
export const tempName = (agent: string, task: string): string => `${agent}-t${idNumber(task)}`;

/** The agent of this name or, for a temp, the one that it copies under the temp's name. */
export function findAgent<A extends { name: string }>(agents: A[], name: string): A | undefined {
  const own = agents.find((agent) => agent.name === name);
  if (own) return own;
  const copied = TEMP.exec(name)?.[1];
  const original = agents.find((agent) => agent.name === copied);
  return original && { ...original, name };
}

/** The task that a temp exists for. Nothing for any other name. */
export function taskOfTemp(team: Team, name: string): string | undefined {
  const isTemp = memberOf(team, name) && !team.members.some((member) => member.name === name);
  return isTemp ? taskId(Number(TEMP.exec(name)?.[2])) : undefined;
}

export const isActive = (team: Team, name: string): boolean => memberOf(team, name)?.status === "active";

/** The agents who take work. */
export const staffOf = (team: Team): string[] =>
  team.members.filter(({ name, status }) => status === "active" && name !== RECRUITER).map(({ name }) => name);

export const reportsOf = (team: Team, lead: string): string[] =>
  team.members.filter((member) => member.reports_to === lead && member.status !== "retired").map(({ name }) => name);

/** An agent's lead, that one's lead, and so on. */
export function leadsOf(team: Team, name: string): string[] {
  const chain = [name];
  for (const link of chain) {
    const lead = memberOf(team, link)?.reports_to;
    if (lead && !chain.includes(lead)) chain.push(lead);
  }
  return chain.slice(1);
}

/** Who this agent's blocked tasks are escalated to. */
export const superiorOf = (team: Team, name: string): string =>
  leadsOf(team, name).find((lead) => isActive(team, lead)) ?? USER;

export const topLeads = (team: Team): string[] =>
  staffOf(team).filter((name) => reportsOf(team, name).length > 0 && superiorOf(team, name) === USER);

export const teamRoom = (lead: string): string => `team-${lead}`;

/** Why nothing can be addressed or given to this name. */
export function unknownAgent(team: Team, name: string): string | undefined {
  const status = memberOf(team, name)?.status;
  if (status === "retired") return `${name} has left the team`;
  if (status) return undefined;
  const names = team.members.filter((member) => member.status !== "retired").map((member) => member.name);
  const known = names.length > 0 ? `The agents are ${names.join(", ")}` : "There are no agents yet";
  return `there is no agent "${name}".${didYouMean(name, names)} ${known}`;
}
