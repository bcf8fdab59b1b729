import exampleSettings from "../../../agents/_example/.claude/settings.json" with { type: "json" };
import exampleRules from "../../../agents/_example/CLAUDE.md?raw";
import { Failure } from "../protocol/failure.ts";
import { reviewersIn } from "../protocol/gate.ts";
import { USER } from "../protocol/message/message.ts";
import { nameFault, readName } from "../protocol/names.ts";
import { type Proposal, proposalSchema } from "../protocol/proposal.ts";
import { pathOfKey, withChanges } from "../protocol/settings/config-changes.ts";
import { readRole } from "../protocol/settings/read-role.ts";
import { checkWorkflow } from "../protocol/settings/read-workflow.ts";
import type { Role } from "../protocol/settings/role.ts";
import type { Task } from "../protocol/task.ts";
import { confirm, type Event } from "./event.ts";
import { including } from "./patch.ts";
import type { State } from "./state.ts";
import { asMember, leadsOf, staffOf, type Team, topLeads, unknownAgent } from "./team.ts";
import { startWorkflow } from "./workflow/start.ts";

/** A proposal that has been checked, with each new agent's role as the engine will read it. */
export interface CheckedProposal {
  agents: (Proposal["agents"][number] & { role: Role })[];
  workflow?: Proposal["workflow"];
  config?: Proposal["config"];
}

/** Parses and validates a proposal. Returns a string on error. */
export function readProposal(given: unknown): CheckedProposal | string {
  const parsed = proposalSchema.safeParse(given);
  if (!parsed.success) {
    const path = ["proposal", ...(parsed.error.issues[0]?.path ?? [])].join(".");
    return `${path} is not valid. Send it with the tools or rounds send, which fill in presets and workflows`;
  }
  const { agents, workflow, config } = parsed.data;
  const refuse = (_path: unknown, fault: string): never => {
    throw new Failure(fault);
  };
  try {
    // Validate now: a hand-written proposal was never checked, and must not fail once it is in the journal.
    withChanges("", config ?? {});
    const read = agents.map((agent, n) => {
      const name = readName(agent.name);
      const twice = agents.findIndex((other) => readName(other.name) === name) < n;
      const fault = nameFault(name) ?? (twice ? `${name} is proposed twice` : undefined);
      return fault ? refuse([], fault) : { ...agent, name, role: readRole(agent.file, name) };
    });
    return {
      agents: read,
      config,
      workflow: workflow && { ...workflow, definition: checkWorkflow(workflow.definition, refuse) },
    };
  } catch (error) {
    if (error instanceof Failure) return error.message.replace(/\.$/, "");
    throw error;
  }
}

/** What approving does: the new agents' files, and the start of the goal. An agent that is there by now stays as it is. */
export function enact(state: State, checked: CheckedProposal, goal: Task | undefined, at: number): Event[] | string {
  const agents = checked.agents.filter(({ name }) => !isTaken(state.team, name));
  const team = configured(joinedBy(state.team, agents), checked.config);
  const fault = agents.map(({ role }) => leadFault(team, role)).find(Boolean) ?? reviewerFault(team, checked.config);
  if (fault) return fault;
  const joined = agents.flatMap(({ name, file }): Event[] => [
    { kind: "file-written", path: `agents/${name}/CLAUDE.md`, text: exampleRules },
    {
      kind: "file-written",
      path: `agents/${name}/.claude/settings.json`,
      text: `${JSON.stringify(exampleSettings, null, 2)}\n`,
    },
    { kind: "file-written", path: `agents/${name}/role.md`, text: file },
  ]);
  if (agents.length > 0) joined.push(confirm(USER, `New on the team: ${agents.map(({ name }) => name).join(", ")}.`));
  if (checked.config)
    joined.push(
      { kind: "config-changed", changes: checked.config },
      confirm(USER, `Set in bot/config.yaml: ${Object.keys(checked.config).join(", ")}.`),
    );
  if (!checked.workflow)
    return [...joined, ...(goal && !goal.assignee ? giveGoal(team, goal, gateReviewers(checked.config)) : [])];

  if (!goal) return "a workflow needs a goal. Name that task with ref";
  const started = startWorkflow({ ...state, team }, goal, checked.workflow, at);
  if (typeof started === "string") return started;
  return [...joined, ...started, confirm(USER, `${checked.workflow.name} has started on ${goal.id}.`)];
}

export const isTaken = (team: Team, name: string): boolean => team.members.some((member) => member.name === name);

function joinedBy(team: Team, agents: CheckedProposal["agents"]): Team {
  const members = agents.map(({ role }) => asMember(role));
  return { ...team, members: [...team.members, ...members] };
}

/** The team with the checks and gates that a proposal brings, which its workflow must start with. */
export function configured(team: Team, config: Proposal["config"] = {}): Team {
  const added = Object.keys(config).flatMap((key) => (key.startsWith("checks.") ? pathOfKey(key).slice(1) : []));
  return { ...team, checks: including(team.checks, ...added), gates: gatesAt(config, "gates") ?? team.gates };
}

const gatesAt = (config: Proposal["config"], key: string): string[] | undefined =>
  Array.isArray(config?.[key]) ? config[key].map(String) : undefined;

const gateReviewers = (config: Proposal["config"]): string[] =>
  reviewersIn(["gates", "goal_gates"].flatMap((key) => gatesAt(config, key) ?? []));

function reviewerFault(team: Team, config: Proposal["config"]): string | undefined {
  const fault = gateReviewers(config)
    .map((name) => unknownAgent(team, name))
    .find(Boolean);
  return fault && `a gate names a reviewer, but ${fault}`;
}

function leadFault(team: Team, { name, reports_to: lead }: Role): string | undefined {
  if (!lead) return undefined;
  if (!isTaken(team, lead)) return `${name} reports to ${lead}, but ${unknownAgent(team, lead) ?? "that is a temp"}`;
  return [lead, ...leadsOf(team, lead)].includes(name) ? `${name}'s reports_to goes in a circle` : undefined;
}

/** Assigns the goal to the only lead or the only agent. Otherwise it stays unassigned. */
function giveGoal(team: Team, { id }: Task, reviewers: string[]): Event[] {
  const [assignee] =
    [topLeads(team), staffOf(team).filter((name) => !reviewers.includes(name))].find((names) => names.length === 1) ??
    [];
  if (!assignee) return [];
  return [{ kind: "task-changed", id, by: USER, set: { assignee } }, confirm(USER, `${id} goes to ${assignee}.`)];
}
