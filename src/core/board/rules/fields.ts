import { GATE_FORMS, parseGate, reviewersIn } from "../../protocol/gate.ts";
import { USER } from "../../protocol/message/message.ts";
import type { NewTask } from "../../protocol/task.ts";
import { didYouMean } from "../../protocol/text/suggest.ts";
import { schemaFault } from "../result-schema.ts";
import { RECRUITER, type Team, taskOfTemp, unknownAgent } from "../team.ts";

/** Why a task cannot have these fields. Links to other tasks are checked where they are resolved. */
export function fieldFault(team: Team, fields: NewTask): string | undefined {
  const { assignee, gates = [], result_schema, inputs = [], outputs = [] } = fields;
  const outside = [...inputs, ...outputs].find((path) => /^[/\\~]|(^|[/\\])(\.\.|\.git)([/\\]|$)/.test(path));
  if (outside) return `"${outside}" is not a path among the project's files`;
  return (
    selfReviewFault(fields) ??
    (assignee ? assigneeFault(team, assignee) : undefined) ??
    gates.map((name) => gateFault(team, name)).find(Boolean) ??
    (result_schema && schemaFault(result_schema))
  );
}

export const selfReviewFault = ({ assignee, gates }: Pick<NewTask, "assignee" | "gates">): string | undefined =>
  assignee && reviewersIn(gates).includes(assignee)
    ? `the assignee ${assignee} cannot review their own task`
    : undefined;

function assigneeFault(team: Team, name: string): string | undefined {
  if (name === RECRUITER) return "the recruiter takes no tasks";
  return name === USER ? undefined : memberFault(team, name);
}

const memberFault = (team: Team, name: string): string | undefined =>
  taskOfTemp(team, name) ? `${name} exists for one task, and takes no other` : unknownAgent(team, name);

function gateFault(team: Team, name: string): string | undefined {
  const gate = parseGate(name);
  switch (gate?.kind) {
    case undefined:
      return `"${name}" is not a gate. Write ${GATE_FORMS}`;
    case "check":
      return checkFault(team, gate.check);
    case "review":
      return memberFault(team, gate.reviewer);
    case "approval":
      return undefined;
  }
}

function checkFault(team: Team, check: string): string | undefined {
  if (team.checks.includes(check)) return undefined;
  const known = team.checks.length > 0 ? `has ${team.checks.join(", ")}` : "has none";
  return `there is no check "${check}".${didYouMean(check, team.checks)} Checks are named in bot/config.yaml, which ${known}`;
}
