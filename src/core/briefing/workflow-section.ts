import { flowOf, type State, workOf } from "../board/state.ts";
import type { Flow } from "../board/work.ts";
import { batchOf } from "../board/workflow/fan-out.ts";
import { failedBefore, fannedBefore, stageOf } from "../board/workflow/guard.ts";
import { canBeReturned, earlierStages } from "../board/workflow/return.ts";
import type { FlowStage } from "../board/workflow/stage-task.ts";
import { fill } from "../board/workflow/template.ts";
import { checksIn, parseGates } from "../protocol/gate.ts";
import { ancestorsOf } from "../protocol/settings/workflow.ts";
import type { Task } from "../protocol/task.ts";
import { oneLine } from "../protocol/text/plain-text.ts";
import { fetching, type Material } from "./material.ts";
import { clipped, section, taskLine } from "./quote.ts";
import { reportOn } from "./task-section.ts";

const RESULTS_LIMIT = 40_000;
const DOCUMENT_LIMIT = 30_000;

/** Where a stage stands in its workflow, and what the temps before it found. */
export function workflowSections(material: Material, task: Task): string[] {
  const { state, turn } = material;
  const flow = flowOf(state, task.id);
  const stage = stageOf(state, task);
  if (!flow || !stage) return [];
  if (task.inputs) return [section(`Workflow ${oneLine(flow.name)}`, ...verdictLines(material, task, stage))];
  const steps = flow.stages.map(({ id, task: own }) =>
    id === stage.id ? `[${id}]` : `${id}${state.tasks.get(own)?.status === "done" ? ` (${own}, done)` : ""}`,
  );
  const before = ancestorsOf(flow, stage);
  const changes = flow.stages.filter(({ id, task }) => before.has(id) && workOf(state, task).changed);
  const failed = failedBefore(state, task).map(({ id }) => id);
  const overview = section(
    `Workflow ${oneLine(flow.name)}`,
    steps.join(", "),
    changes.length > 0 &&
      `The work of the earlier stages is in your folder${turn.kind === "review" ? ", and part of what you judge" : ""}. For one's change: ${fetching(material, "diff", "ID")}`,
    ...documentLines(material, flow, before),
    stage.documents_only && turn.kind === "execute" && "This stage may change nothing but documents.",
    turn.kind === "execute" &&
      checksIn(parseGates(task.gates)).length > 0 &&
      "Its checks must pass. If tests that failed before this goal, and are no part of it, still fail, name them in `already_failing`.",
    ...verdictLines(material, task, stage),
    failed.length > 0 && `The result is partial. Your report is refused unless its body names ${failed.join(", ")}.`,
  );
  const source = flow.stages.find(({ id }) => task.id !== stage.task && stage.for_each?.startsWith(`${id}.`));
  const origin = source && JSON.stringify(state.tasks.get(source.task)?.result ?? null);
  const told = source && [workOf(state, source.task).summary, origin].filter(Boolean).join("\n");
  const from = told && clipped(told, 6000, fetching(material, "task", source.task));
  return [
    overview,
    redoSection(material, task),
    ...(isRewritten(state, flow) ? [] : (material.named ?? [])).map(({ path, text }) =>
      section(`The user's document ${JSON.stringify(path)}`, clipped(text, DOCUMENT_LIMIT, "read the file")),
    ),
    section(`The result of the stage ${source?.id}`, from),
    ...fannedBefore(state, task).map((held) => tempsSection(material, held)),
  ];
}

/** The earlier stages that this one can still send back, as a list in words. */
export const returnable = (state: State, task: Task): string =>
  earlierStages(state, task)
    .filter((earlier) => canBeReturned(state, earlier))
    .map(({ stage }) => stage)
    .join(", ");

function verdictLines({ state, turn }: Material, task: Task, stage: FlowStage): (string | false | undefined)[] {
  const stages = returnable(state, task);
  const message =
    turn.kind === "review"
      ? "add to your `task-review` of changes"
      : `send, in place of a report, a \`task-update\` for ${task.id} with`;
  return [
    stage.back_to &&
      turn.kind === "execute" &&
      `Your \`result\` is a verdict. With \`passed\` false, the work returns to the stage ${stage.back_to} with your \`findings\`, so make them enough to act on.`,
    stages &&
      `To send back an earlier stage whose work is wrong, ${message} \`back_to\` (one of: ${stages}) and the evidence in \`body\`. That stage and all after it are done again.`,
  ];
}

function documentLines({ state, named = [] }: Material, flow: Flow, before: Set<string>): string[] {
  const first = flow.stages.findIndex(({ id }) => id === flow.from);
  return flow.stages.flatMap(({ id, task, writes }, n) => {
    if (!writes || !before.has(id)) return [];
    if (n >= first || workOf(state, task).authors)
      return `The ${id} stage wrote ${oneLine(fill(writes, flow.values))}.`;
    return `The user skipped the ${id} stage. In its place, use ${named.length > 0 ? "their document below, which may not be in your folder" : "their goal"}.`;
  });
}

/** Whether the skipped stages' documents have since been written, which supersedes the user's own. */
function isRewritten(state: State, { stages, from }: Flow): boolean {
  const skipped = stages
    .slice(
      0,
      stages.findIndex(({ id }) => id === from),
    )
    .filter(({ writes }) => writes);
  return skipped.length > 0 && skipped.every(({ task }) => workOf(state, task).summary);
}

function redoSection(material: Material, { id }: Task): string {
  const { state, turn } = material;
  const { redo, authors } = workOf(state, id);
  const cause = redo && authors && turn.kind === "execute" ? state.tasks.get(redo.after) : undefined;
  if (!cause) return "";
  return section(
    "This stage is being done again",
    `The stage ${cause.stage} (${cause.id}) has changed since this one was begun. Your folder has this stage's earlier work: bring it in line, and keep what still holds.`,
    !state.tasks.get(id)?.depends_on?.includes(cause.id) &&
      `Its new report:\n${clipped(reportOn(state, cause).join("\n"), 3000, fetching(material, "task", cause.id))}`,
  );
}

function tempsSection(material: Material, { id, stage }: Task): string {
  const batch = batchOf(material.state, id);
  const limit = Math.min(6000, Math.floor(RESULTS_LIMIT / batch.length));
  const told = (task: Task): string => {
    const words = [
      task.status === "cancelled" && `FAILED: ${task.blocked ?? "the user cancelled it"}`,
      ...reportOn(material.state, task),
    ].filter(Boolean);
    return `- ${taskLine(task)}\n${clipped(words.join("\n"), limit, fetching(material, "task", task.id))}`;
  };
  return section(`From the temps of the stage ${stage}`, ...batch.map(told));
}
