import type { TaskDetail } from "../../api/queries/tasks.ts";
import { type Line, type Lines, toned } from "../../api/text/lines.ts";
import { isFinished, STATUSES, type Task } from "../../core/protocol/task.ts";
import { counted, formatSpend } from "../../core/protocol/text/amounts.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { showEvidence } from "./evidence.ts";
import { indented, table } from "./table.ts";

const LONG_FIELDS = ["notes", "acceptance", "concerns", "result", "result_schema"];

/** Open tasks first, in the order that work goes through. */
export function showBoard(tasks: Task[]): Lines {
  if (tasks.length === 0) return ['No tasks. Add one with: rounds task add "a title"'];
  const ordered = STATUSES.flatMap((status) => tasks.filter((task) => task.status === status));
  const rows = ordered.map(({ id, status, priority, assignee, title, depends_on, proof }) => [
    ...[id, proof ? `${status} (${proof})` : status, priority, assignee || "-"],
    depends_on?.length && !isFinished(status) ? `${title}  (after ${depends_on.join(", ")})` : title,
  ]);
  const [heading = "", ...lines] = table([["ID", "STATUS", "PRIORITY", "ASSIGNEE", "TITLE"], ...rows]);
  const tone = (line: string, n: number): Line => {
    const status = ordered[n]?.status ?? "pending";
    return isFinished(status) ? toned("faint", line) : status === "blocked" ? toned("bad", line) : line;
  };
  return [toned("strong", heading), ...lines.map(tone)];
}

export function showTask({
  task,
  archived,
  waits,
  gates,
  evidence,
  feedback,
  branch,
  spend,
  subtasks,
}: TaskDetail): Lines {
  const { id, title, gates: _own, ...fields } = task;
  const text = (value: unknown): string =>
    typeof value === "string"
      ? value
      : Array.isArray(value) && value.every((item) => typeof item === "string")
        ? value.join(", ")
        : JSON.stringify(value, null, 2);
  const set = Object.entries(fields).filter(([, value]) => value !== null && value !== "");
  const short = [
    ...set.filter(([key]) => !LONG_FIELDS.includes(key)).map(([key, value]) => [key, text(value)]),
    ["waits", waits ?? ""],
    ["gates", gates.map(({ gate, state }) => `${gate} (${state})`).join(", ")],
    ["subtasks", subtasks.join(", ")],
    ["branch", branch ? `${branch.name}, for ${branch.goal}` : ""],
    ["spend", spend ? `${counted(spend.turns, "turn")}, ${formatSpend(spend)}` : ""],
  ];
  const long = [
    ...set.filter(([key]) => LONG_FIELDS.includes(key)).map(([key, value]) => [key, text(value)]),
    [`came back: ${oneLine(feedback?.cause ?? "")}`, feedback ? feedback.evidence || " " : ""],
  ];
  return [
    toned("strong", `${id} ${oneLine(String(title))}${archived ? " (archived)" : ""}`),
    ...table(
      short.filter(([, value]) => value),
      "  ",
    ),
    ...long.flatMap(([key = "", value]) => (value ? ["", toned("strong", key), indented(value)] : [])),
    ...showEvidence(evidence),
  ];
}
