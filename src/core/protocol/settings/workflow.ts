import * as z from "zod/mini";
import { reviewersIn } from "../gate.ts";

const text = z.optional(z.string());
const words = z.string().check(z.minLength(1));
const list = z.optional(z.array(z.string()));
const count = z.optional(z.int().check(z.positive()));

/** A gate that stands for the config's gates and every check that it names. */
export const ALL_CHECKS = "checks";

export const stageSchema = z.strictObject({
  id: words,
  title: words,
  role: words,
  instructions: text,
  acceptance: text,
  /** The stages that must be done first. Unset: the one above. */
  after: list,
  /** `checks`, `check:<name>`, `review:<role>` or `approval`. */
  gates: list,
  /** False: the config's gates do not apply here, as for tests that are written before the code. */
  default_gates: z.optional(z.boolean()),
  /** It may change nothing but documents, so the config's gates do not apply. */
  documents_only: z.optional(z.boolean()),
  /** The document that later stages are pointed to. */
  writes: text,
  /** `<stage>.<key>`: it is skipped if that value of an earlier result is empty or false. */
  only_if: text,
  attempts: count,
  /** The role that it is escalated to when it is blocked. */
  escalate_to: text,
  result_schema: z.optional(z.record(z.string(), z.unknown())),
  inputs: list,
  outputs: list,
  /** A file that it must write. That has to name each item that failed in the stage before. */
  document: text,
  /** `<stage>.<key>`: a list in that stage's result. Each item gets a task, and a temp of its own. */
  for_each: text,
  /** Whether the workflow goes on without the items that failed. */
  partial: z.optional(z.boolean()),
  /** `<stage>.<key>`: the options that the temps choose from. */
  vote: text,
  /** Makes the stage a verdict. If that is not passed, the work returns to this earlier stage. */
  back_to: text,
  /** Each item of the list `each` in this stage's result becomes a task outside the workflow. */
  follow_up: z.optional(
    z.strictObject({ each: words, title: words, instructions: text, acceptance: text, role: text }),
  ),
});

/** A file in `bot/workflows`. */
export const workflowSchema = z.strictObject({
  description: z._default(z.string(), ""),
  /** True: always on branches. False: always in the project's folder. */
  isolate: z.optional(z.boolean()),
  parallel: count,
  /** The folder that `{{artifacts}}` stands for. */
  artifacts: text,
  /** Whether each goal gets a folder of its own: `artifacts`, with a number if that is taken. */
  fresh_artifacts: z.optional(z.boolean()),
  /** The first line of the closing report. `{{<stage>.<key>}}` is a value from that stage's result. */
  headline: text,
  stages: z.array(stageSchema).check(z.minLength(1)),
});

export type Workflow = z.infer<typeof workflowSchema>;
export type Stage = z.infer<typeof stageSchema>;

/** Whether the config's gates apply to a stage that does not name them. */
export const hasDefaultGates = ({ default_gates, documents_only }: Stage): boolean => default_gates ?? !documents_only;

export const PLACEHOLDER = /\{\{\s*([^{}]*?)\s*\}\}/g;

export const stagesBefore = ({ stages }: Pick<Workflow, "stages">, stage: Stage): string[] =>
  stage.after ??
  stages
    .slice(0, stages.indexOf(stage))
    .slice(-1)
    .map(({ id }) => id);

/** Every stage that this one waits for, however indirectly. */
export function ancestorsOf(workflow: Pick<Workflow, "stages">, stage: Stage): Set<string> {
  const found = new Set(stagesBefore(workflow, stage));
  for (const id of found) {
    for (const earlier of workflow.stages.filter((other) => other.id === id))
      for (const next of stagesBefore(workflow, earlier)) found.add(next);
  }
  return found;
}

/** The roles that need an agent. */
export const rolesOf = ({ stages }: Pick<Workflow, "stages">): string[] => [
  ...new Set(
    stages.flatMap(({ role, gates = [], escalate_to }) => [
      role,
      ...reviewersIn(gates),
      ...(escalate_to ? [escalate_to] : []),
    ]),
  ),
];
