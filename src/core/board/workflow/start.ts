import { checkGate, parseGate, reviewerOf, reviewGate } from "../../protocol/gate.ts";
import { BOT, USER } from "../../protocol/message/message.ts";
import { isName, leavesFolder } from "../../protocol/names.ts";
import type { Casting } from "../../protocol/proposal.ts";
import { ALL_CHECKS, rolesOf, type Stage, stagesBefore } from "../../protocol/settings/workflow.ts";
import { isFinished, type Task, taskId } from "../../protocol/task.ts";
import { slug } from "../../protocol/text/slug.ts";
import { wayOut } from "../../protocol/text/suggest.ts";
import type { Event } from "../event.ts";
import { day } from "../gates.ts";
import { including } from "../patch.ts";
import { fieldFault } from "../rules/fields.ts";
import type { State } from "../state.ts";
import { memberOf, type Team, tempName, unknownAgent } from "../team.ts";
import type { Flow } from "../work.ts";
import { type FlowStage, fieldsOf, stageTask } from "./stage-task.ts";

/** Makes a task for each stage, and leaves the goal with the bot until all are done. Returns a string on error. */
export function startWorkflow(state: State, goal: Task, casting: Casting, at: number): Event[] | string {
  const fault = goalFault(goal) ?? castFault(state.team, casting);
  if (fault) return fault;
  const flow = flowFor(state, goal, casting);
  const skipped = skippedStages(flow);
  if (typeof skipped === "string") return skipped;

  const events: Event[] = [{ kind: "workflow-started", id: goal.id, flow }];
  for (const stage of flow.stages) {
    const before = stagesBefore(flow, stage);
    const own = flow.stages.filter(({ id }) => before.includes(id));
    // The first stages to run inherit the goal's dependencies.
    const outer = own.every((earlier) => skipped.includes(earlier)) ? goal.depends_on : [];
    const links = { id: stage.task, parent: goal.id, depends_on: including(outer, ...own.map(({ task }) => task)) };
    const fields = { ...fieldsOf(flow, stage), assignee: stage.role };
    // The paths of a stage that fans out are known only with its items.
    const fault = fieldFault(state.team, stage.for_each ? { ...fields, inputs: [], outputs: [] } : fields);
    if (fault) return `stage ${stage.id} of ${flow.name}: ${fault}`;
    if (stage.for_each && !isName(tempName(stage.role, "T-999999")))
      return `the name ${stage.role} is too long to name temps after. Cast an agent with a shorter one`;
    const held = { title: `${stage.id}, for each of ${stage.for_each}`, assignee: BOT };
    events.push(...stageTask(state.team, { goal, flow }, stage, { ...(stage.for_each ? held : fields), ...links }));
    if (skipped.includes(stage)) events.push(...skip(stage.task, `${casting.from}`, at));
  }
  const depends_on = including(goal.depends_on, ...flow.stages.map(({ task }) => task));
  const set = { assignee: BOT, status: "in-progress", start: goal.start ?? day(at), workflow: flow.name } as const;
  return [...events, { kind: "task-changed", id: goal.id, by: USER, set: { ...set, blocked: null, depends_on } }];
}

function goalFault({ id, status, workflow }: Task): string | undefined {
  if (workflow) return `${id} is already part of the workflow ${workflow}`;
  return isFinished(status) || status === "in-review" ? `${id} is already ${status}` : undefined;
}

function castFault(team: Team, { name, definition, cast, artifacts }: Casting): string | undefined {
  if (artifacts && leavesFolder(artifacts)) return `${artifacts} is not a folder inside the project`;
  if (artifacts && !definition.artifacts) return `the workflow ${name} has no artifacts folder to move`;
  const roles = rolesOf(definition);
  const stray = Object.keys(cast).find((role) => !roles.includes(role));
  if (stray) return `the workflow ${name} has no role "${stray}".${wayOut(stray, roles)}`;
  for (const agent of roles.map((role) => playerOf(cast, role))) {
    const fault = unknownAgent(team, agent);
    if (fault) return `the workflow ${name} needs ${agent}, but ${fault}`;
    if (memberOf(team, agent)?.status === "benched")
      return `the workflow ${name} needs ${agent}, who is benched. Bring it back with: rounds agent wake ${agent}`;
  }
  return undefined;
}

export const playerOf = (cast: Casting["cast"], role: string): string =>
  (Object.hasOwn(cast, role) && cast[role]) || role;

/** The gate with an agent in place of the role that reviews. */
export function castGate(cast: Casting["cast"], gate: string): string {
  const role = reviewerOf(parseGate(gate));
  return role ? reviewGate(playerOf(cast, role)).name : gate;
}

function flowFor({ team, nextTask }: State, goal: Task, { name, definition, cast, from, artifacts }: Casting): Flow {
  const gatesFor = (gate: string): string[] => {
    if (gate === ALL_CHECKS) return [...team.gates, ...team.checks.map((check) => checkGate(check).name)];
    return [castGate(cast, gate)];
  };
  const played = (stage: Stage, n: number): FlowStage => ({
    ...stage,
    task: taskId(nextTask + n),
    role: playerOf(cast, stage.role),
    escalate_to: stage.escalate_to && playerOf(cast, stage.escalate_to),
    gates: including(stage.gates?.flatMap(gatesFor)),
  });
  const folder = (artifacts ?? definition.artifacts)?.replace(/\/+$/, "");
  const values = { goal: goal.title, slug: slug(`${goal.id} ${goal.title}`, "goal", 48), artifacts: folder };
  const { isolate, parallel, headline } = definition;
  return { name, stages: definition.stages.map(played), values, from, isolate, parallel, headline };
}

function skippedStages({ name, stages, from }: Flow): FlowStage[] | string {
  if (from === undefined) return [];
  const ids = stages.map(({ id }) => id);
  if (!ids.includes(from)) return `the workflow ${name} has no stage "${from}".${wayOut(from, ids)}`;
  const skipped = stages.slice(0, ids.indexOf(from));
  for (const { id, for_each, vote, only_if } of stages.slice(skipped.length)) {
    const source = skipped.find((earlier) =>
      [for_each, vote, only_if].some((path) => path?.startsWith(`${earlier.id}.`)),
    );
    if (source)
      return `the workflow ${name} cannot start at ${from}, as ${id} needs the result of ${source.id}. Start there`;
  }
  return skipped;
}

/**
 * Marks a stage as done without running it. It stays on the board, so that a later verdict can send work back to it,
 * and its concern appears in every report.
 */
function skip(id: string, from: string, at: number): Event[] {
  const concerns = `Not run: the user started the workflow at ${from}.`;
  return [{ kind: "task-changed", id, by: USER, set: { status: "done", done: day(at), concerns } }];
}
