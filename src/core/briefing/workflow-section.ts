import { flowOf, workOf } from "../board/state.ts";
import { batchOf } from "../board/workflow/fan-out.ts";
import { failedBefore, fannedBefore, stageOf } from "../board/workflow/guard.ts";
import { ancestorsOf } from "../protocol/settings/workflow.ts";
import type { Task } from "../protocol/task.ts";
import { oneLine } from "../protocol/text/plain-text.ts";
import { fetching, type Material } from "./material.ts";
import { clipped, section, taskLine } from "./quote.ts";
import { reportOn } from "./task-section.ts";

const RESULTS_LIMIT = 40_000;

/** Where a stage stands in its workflow, and what the temps before it found. */
export function workflowSections(material: Material, task: Task): string[] {
  const { state, turn } = material;
  const flow = flowOf(state, task.id);
  const stage = stageOf(state, task);
  if (!flow || !stage || task.inputs) return [];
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
    stage.back_to &&
      turn.kind === "execute" &&
      `Your \`result\` is a verdict. With \`passed\` false, the work returns to the stage ${stage.back_to} with your \`findings\`, so make them enough to act on.`,
    failed.length > 0 && `The result is partial. Your report is refused unless its body names ${failed.join(", ")}.`,
  );
  const source = flow.stages.find(({ id }) => task.id !== stage.task && stage.for_each?.startsWith(`${id}.`));
  const origin = source && JSON.stringify(state.tasks.get(source.task)?.result ?? null);
  const from = origin && clipped(origin, 4000, fetching(material, "task", source.task));
  return [
    overview,
    section(`The result of the stage ${source?.id}`, from),
    ...fannedBefore(state, task).map((held) => tempsSection(material, held)),
  ];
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
