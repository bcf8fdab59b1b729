import { readGate, reviewersIn } from "../gate.ts";
import { leavesFolder, nameFault, readName } from "../names.ts";
import { cite } from "../text/plain-text.ts";
import { wayOut } from "../text/suggest.ts";
import { type Refuse, readSettings } from "./read-settings.ts";
import { ALL_CHECKS, ancestorsOf, PLACEHOLDER, type Stage, type Workflow, workflowSchema } from "./workflow.ts";

type RefuseKey = (key: keyof Stage, fault: string) => never;

/** Throws a `Failure` that names the line. */
export const readWorkflow = (text: string, place: string): Workflow =>
  readSettings(text, workflowSchema, place, { finish: checkWorkflow });

/** Checks what the schema cannot, and puts names and gates in canonical form. */
export function checkWorkflow(workflow: Workflow, refuse: Refuse): Workflow {
  const stages: Stage[] = [];
  for (const [n, given] of workflow.stages.entries()) {
    const refuseKey: RefuseKey = (key, fault) => refuse(["stages", n, key], `stage ${cite(given.id)}: ${fault}`);
    const stage = spelled(given, refuseKey);
    if (stages.some(({ id }) => id === stage.id)) refuseKey("id", "an earlier stage has this id. Choose another.");
    stages.push(stage);
    checkLinks(stages, stage, refuseKey);
    checkKind(stage, refuseKey);
    checkTexts(stage, workflow, refuseKey);
  }
  if (workflow.artifacts && leavesFolder(workflow.artifacts))
    refuse(["artifacts"], "artifacts must be a folder inside the project.");
  const ids = stages.map(({ id }) => id);
  const unknown = namesIn(workflow.headline).find((name) => !ids.includes(name));
  if (unknown !== undefined)
    refuse(["headline"], `headline: there is no stage ${cite(unknown)}.${wayOut(unknown, ids)}`);
  return { ...workflow, stages };
}

function spelled(stage: Stage, refuse: RefuseKey): Stage {
  const named = (key: keyof Stage, text: string): string => {
    const fault = nameFault(readName(text));
    return fault ? refuse(key, `${fault}.`) : readName(text);
  };
  const source = (text?: string): string | undefined => text?.replace(/^[^.]*/, readName);
  const { after, escalate_to, back_to, follow_up } = stage;
  return {
    ...stage,
    id: named("id", stage.id),
    role: named("role", stage.role),
    after: after?.map(readName),
    escalate_to: escalate_to && named("escalate_to", escalate_to),
    back_to: back_to && readName(back_to),
    for_each: source(stage.for_each),
    vote: source(stage.vote),
    only_if: source(stage.only_if),
    follow_up: follow_up && { ...follow_up, role: follow_up.role && named("follow_up", follow_up.role) },
    gates: stage.gates?.map((gate) => {
      const read = readName(gate) === ALL_CHECKS ? ALL_CHECKS : readGate(gate);
      return (
        read ?? refuse("gates", `${cite(gate)} is not a gate. Write checks, check:<name>, review:<role> or approval.`)
      );
    }),
  };
}

/** `stages` end with this one. A stage names only those above it, so there can be no cycle. */
function checkLinks(stages: Stage[], stage: Stage, refuse: RefuseKey): void {
  const above = stages.slice(0, -1).map(({ id }) => id);
  const missing = stage.after?.find((id) => !above.includes(id));
  if (missing !== undefined)
    refuse("after", `there is no stage ${cite(missing)} above it.${above.length > 0 ? wayOut(missing, above) : ""}`);

  const ancestors = [...ancestorsOf({ stages }, stage)];
  for (const key of ["for_each", "vote", "only_if", "back_to"] as const) {
    if (stage[key] === undefined) continue;
    const [id = "", ...path] = stage[key].split(".");
    if (path.length !== (key === "back_to" ? 0 : 1))
      refuse(key, `${key} is written as ${key === "back_to" ? "a stage's id" : "<stage>.<key>, such as plan.shards"}.`);
    if (!ancestors.includes(id))
      refuse(
        key,
        `${cite(id)} is not a stage that it comes after.${ancestors.length > 0 ? wayOut(id, ancestors) : ""}`,
      );
    if (stages.some((other) => other.id === id && other.for_each))
      refuse(key, `${key} cannot name ${cite(id)}, which fans out. Name a stage with one task.`);
  }
}

function checkKind(stage: Stage, refuse: RefuseKey): void {
  for (const key of ["vote", "partial"] as const)
    if (stage[key] && !stage.for_each) refuse(key, `${key} needs for_each.`);
  for (const key of ["follow_up", "document", "writes", "only_if"] as const)
    if (stage[key] && stage.for_each) refuse(key, `${key} cannot go with for_each.`);
  if (stage.vote && stage.back_to) refuse("vote", "a stage is a vote or a verdict. Remove vote or back_to.");
  if (stage.partial && stage.back_to) refuse("partial", "a verdict needs every temp. Remove partial or back_to.");
  if (stage.result_schema && (stage.vote || stage.back_to))
    refuse("result_schema", "the result of a vote or a verdict has a fixed form. Remove result_schema.");
  if (reviewersIn(stage.gates).includes(stage.role))
    refuse("gates", `${stage.role} cannot review its own stage. Name another role.`);
}

function checkTexts(stage: Stage, { artifacts }: Workflow, refuse: RefuseKey): void {
  const known = ["goal", "slug", ...(artifacts ? ["artifacts"] : []), ...(stage.for_each ? ["item", "n"] : [])];
  for (const key of ["title", "instructions", "acceptance", "inputs", "outputs", "document", "writes"] as const) {
    const unknown = [stage[key]]
      .flat()
      .flatMap(namesIn)
      .find((name) => !known.includes(name));
    if (unknown !== undefined) refuse(key, `{{${unknown}}} has no value here.${wayOut(unknown, known)}`);
  }
  for (const key of ["inputs", "outputs", "document", "writes"] as const) {
    const outside = [stage[key] ?? []].flat().find(leavesFolder);
    if (outside) refuse(key, `${cite(outside)} is not a path inside the project.`);
  }
}

const namesIn = (text = ""): string[] => [...text.matchAll(PLACEHOLDER)].map(([, name]) => name?.split(".")[0] ?? "");
