import { evidenceOf } from "../board/evidence.ts";
import { attemptLimit, gatesOf } from "../board/gates.ts";
import { type State, workOf } from "../board/state.ts";
import { describeWait, type Waits } from "../board/waits.ts";
import { listNames } from "../proof/describe.ts";
import { concernsIn } from "../proof/proof.ts";
import { parseGate } from "../protocol/gate.ts";
import { USER } from "../protocol/message/message.ts";
import type { Task } from "../protocol/task.ts";
import { oneLine } from "../protocol/text/plain-text.ts";
import { branchSection } from "./branch-section.ts";
import { goalText } from "./goal-sections.ts";
import { fetching, type Material } from "./material.ts";
import { clipped, quote, section, shortList, taskLine, taskText } from "./quote.ts";
import { reviewSections } from "./review-section.ts";
import { withoutReports } from "./without-reports.ts";

const RESULTS_LIMIT = 24_000;

/** The turn's task in full, with all that bears on it. */
export function taskSections(material: Material, task: Task, waits: Waits): string[] {
  const { state, turn, conflicts = [] } = material;
  const { id } = task;
  const { feedback, report, summary } = workOf(state, id);
  const reviews = turn.kind === "review";
  const mended =
    reviews &&
    feedback?.source?.kind === "gate" &&
    parseGate(feedback.source.gate)?.kind === "check" &&
    report?.passed.includes(feedback.source.gate);
  const gates = gatesOf(state, task).map((gate) => {
    const line = gate.kind === "check" && material.checks[gate.check];
    return line ? `${gate.name} (\`${line}\`)` : gate.name;
  });
  const facts = [
    `${task.priority} priority`,
    task.type,
    `from ${task.created_by}`,
    task.due && `due ${oneLine(task.due)}`,
  ];
  const earlier = (task.depends_on ?? []).flatMap((id) => state.tasks.get(id) ?? []);
  const attempt = task.attempts ? ` (attempt ${task.attempts + 1} of ${attemptLimit(state, id)})` : "";

  return [
    section(
      reviews ? `${id}, by ${task.assignee}` : `Your task: ${id}`,
      `${facts.filter(Boolean).join(", ")}.`,
      quote(taskText(withoutReports(material, task))),
      !reviews && summary && `Its last report:\n${clipped(summary, 3000, fetching(material, "task", id))}`,
      task.acceptance && `Acceptance:\n${quote(task.acceptance)}`,
      task.concerns &&
        `${reviews ? "Its author's concerns" : "The concerns of its last report"}:\n${quote(task.concerns)}`,
      ...concernsIn(evidenceOf(state, id)).map(
        ({ by, concerns }) =>
          `Concerns from an earlier review, by ${by}:\n${clipped(concerns, 2000, fetching(material, "task", id))}`,
      ),
      reviews && task.result !== undefined && `Its result:\n${quote(JSON.stringify(task.result))}`,
      goalText(material, task),
      gates.length > 0 && `Gates: ${gates.join(", ")}.`,
      task.result_schema &&
        `Your report needs a \`result\` that meets this JSON Schema:\n${quote(JSON.stringify(task.result_schema))}`,
      task.inputs && `Files given to you: ${oneLine(task.inputs.join(", "))}.`,
      task.outputs && `Only these are kept: ${oneLine(task.outputs.join(", "))}.`,
    ),
    outcomes(material, "What it builds on", earlier, waits),
    outcomes(material, "Its subtasks", waits.subtasks(id), waits, (part) => usersWords(material, part)),
    feedback && !mended
      ? section(
          `Why it came back${reviews ? " before this report" : ""}${attempt}`,
          `${oneLine(feedback.cause)}.`,
          feedback.evidence && quote(feedback.evidence),
        )
      : "",
    section(
      "Conflicts",
      conflicts.length > 0 &&
        "Work that landed first is merged into your folder. Resolve the markers here, keeping what both sides meant:",
      shortList(conflicts, 40, (file) => oneLine(file), 'git grep -l "^<<<<<<< "'),
    ),
    branchSection(material),
    ...(reviews ? reviewSections(material, task) : [baselineSection(material, task)]),
  ];
}

function baselineSection({ state, baseline }: Material, { id }: Task): string {
  const { failing = [] } = baseline ?? workOf(state, id).baseline ?? {};
  return section(
    "What failed before your task",
    ...failing.map(
      ({ check, failures }) => `check:${check}${failures.total > 0 ? `\n${quote(listNames(failures, 10))}` : ""}`,
    ),
    failing.length > 0 &&
      "Only new failures send the task back. Fix these if your task asks for that, and otherwise leave them.",
  );
}

/** What the user wrote for a subtask, such as a plan's item, beyond what `taskLine` shows. The whole is judged by it. */
function usersWords(material: Material, task: Task): string | undefined {
  if (task.created_by !== USER || task.status === "cancelled") return undefined;
  const own = withoutReports(material, task);
  const isInLine = !own.notes && taskLine(task).includes(JSON.stringify(task.title));
  return [!isInLine && taskText(own), task.acceptance && `Acceptance: ${task.acceptance}`].filter(Boolean).join("\n");
}

function outcomes(
  material: Material,
  title: string,
  tasks: Task[],
  waits: Waits,
  askedIn?: (task: Task) => string | undefined,
): string {
  const shown = Math.min(tasks.length, 60);
  const line = (task: Task): string => {
    const wait = waits.of(task);
    const told = [task.blocked, ...reportOn(material.state, task)].filter(Boolean);
    const head = `${taskLine(task)}${wait?.kind === "dead-end" ? ` ${describeWait(wait)}` : ""}`;
    const limit = Math.min(3000, Math.floor(RESULTS_LIMIT / shown));
    const quoted = (text: string): string => clipped(text, limit, fetching(material, "task", task.id));
    const asked = askedIn?.(task);
    return [
      head,
      asked && `The user asked:\n${quoted(asked)}`,
      told.length > 0 && `${asked ? "What came of it:\n" : ""}${quoted(told.join("\n"))}`,
    ]
      .filter(Boolean)
      .join("\n");
  };
  return section(title, shortList(tasks, shown, line, fetching(material, "board")));
}

/** What a task's last report said. */
export const reportOn = (state: State, { id, concerns, result }: Task): string[] =>
  [
    workOf(state, id).summary,
    concerns && `Concerns: ${concerns}`,
    ...concernsIn(evidenceOf(state, id)).map(({ by, concerns }) => `Concerns from its review, by ${by}: ${concerns}`),
    result !== undefined && `Result: ${JSON.stringify(result)}`,
  ].flatMap((line) => line || []);
