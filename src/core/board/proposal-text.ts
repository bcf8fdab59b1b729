import type { Casting } from "../protocol/proposal.ts";
import { isProgram } from "../protocol/settings/abilities.ts";
import type { Permissions, Role } from "../protocol/settings/role.ts";
import { ALL_CHECKS, type Stage } from "../protocol/settings/workflow.ts";
import { oneLine, plainText } from "../protocol/text/plain-text.ts";
import { type CheckedProposal, configured } from "./proposal.ts";
import type { Team } from "./team.ts";
import { castGate, playerOf } from "./workflow/start.ts";

const MEANING: Record<Permissions, string> = {
  "read-only": "reads the project and runs the configured checks",
  edit: "edits the project, and runs the configured checks and what the config allows",
  auto: "runs whatever its CLI judges safe",
  sandbox: "runs any command inside its CLI's sandbox",
  bypass: "RUNS ANY COMMAND WITH YOUR RIGHTS",
};

/**
 * Describes what approving would do. The text is generated from the proposal, and the proposer's own words follow,
 * quoted.
 */
export function describeProposal({ agents, workflow, config = {} }: CheckedProposal, team: Team, reasons = ""): string {
  const quoted = (text: string, margin: string): string => plainText(text).trim().replaceAll(/^/gm, `${margin}> `);
  const lines = agents.flatMap(({ role, preset }) => [
    `New agent ${role.name}${role.description && `: ${oneLine(role.description, 160)}`}`,
    ...powersOfRole(role).map((line) => `  ${line}`),
    !preset && role.text && quoted(role.text, "  "),
  ]);
  return [
    ...lines,
    ...Object.entries(config).map(([key, value]) => `Setting ${oneLine(key)}: ${JSON.stringify(value)}`),
    ...(workflow ? describeCasting(workflow) : []),
    workflow?.definition.stages.some(({ gates }) => gates?.includes(ALL_CHECKS)) &&
      describeChecks(configured(team, config).checks),
    reasons && quoted(reasons, ""),
  ]
    .filter(Boolean)
    .join("\n");
}

export const describeChecks = (checks: string[]): string =>
  `The gate "checks" runs ${checks.join(", ") || "nothing, as bot/config.yaml names no checks yet"}.`;

/** Every setting that bears on what an agent can do or costs. */
function powersOfRole(role: Role): string[] {
  const { provider, model, effort, permissions, reports_to } = role;
  const runs = [provider, model, effort && `${effort} effort`, reports_to && `reports to ${reports_to}`];
  const rights = isProgram(role) ? "runs its command with your rights" : describeLevel(permissions);
  return [`${oneLine(runs.filter(Boolean).join(", "))}; permissions: ${rights}`, ...extraPowers(role)];
}

const describeLevel = (level?: Permissions): string =>
  level ? `${level} (${MEANING[level]})` : "the default (sandbox where there is one, and edit where not)";

/** Shown as JSON, which reveals a line break or an escape that plain text would hide. */
export function extraPowers({ command, allow, uses, args, env, fallback, escalate }: Role): string[] {
  return Object.entries({ command, allow, uses, args, env, fallback, escalate })
    .filter(([, value]) => value && Object.keys(value).length > 0)
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
}

function describeCasting({ name, definition, cast, from, artifacts }: Casting): string[] {
  const { isolate, parallel, stages } = definition;
  const facts = [
    isolate && "on a branch that you land",
    isolate === false && "in the project's folder",
    parallel && `${parallel} turns at a time`,
    from && `starting at ${from}`,
    (artifacts ?? definition.artifacts) && `writing to ${artifacts ?? definition.artifacts}`,
  ];
  return [
    oneLine([`Workflow ${name}`, ...facts.filter(Boolean)].join(", ")),
    ...stages.map((stage) => `  ${oneLine(`${stage.id}: ${describeStage(stage, cast)}`)}`),
  ];
}

/** One line with a stage's agent and gates. */
export function describeStage(stage: Stage, cast: Casting["cast"] = {}): string {
  const { for_each, gates = [], after, back_to, escalate_to, follow_up } = stage;
  const agent = playerOf(cast, stage.role);
  const played = gates.map((gate) => castGate(cast, gate));
  const parts = [
    for_each ? `a fresh ${agent} for each of ${for_each}` : agent,
    after && (after.length > 0 ? `after ${after.join(" and ")}` : "at the start"),
    played.length > 0 && `gates ${played.join(", ")}`,
    stage.default_gates === false && "without the config's gates",
    stage.documents_only && "changes only documents",
    stage.only_if && `only if there are ${stage.only_if}`,
    stage.inputs && "sees only its inputs",
    stage.partial && "goes on without any that fail",
    stage.vote && "a vote, and a split goes to you",
    back_to && `faults go back to ${back_to}`,
    stage.attempts && `${stage.attempts} attempts`,
    escalate_to && `escalates to ${playerOf(cast, escalate_to)}`,
    follow_up && `makes a task for each of its ${follow_up.each}`,
  ];
  return parts.filter(Boolean).join("; ");
}
