import type { PlanKind } from "../../api/plans/plan.ts";
import type { FileReading } from "../../api/run/goal.ts";
import { type Lines, toned } from "../../api/text/lines.ts";
import type { Task } from "../../core/protocol/task.ts";
import { counted } from "../../core/protocol/text/amounts.ts";
import { firstFew } from "../../core/protocol/text/first-few.ts";
import { table } from "./table.ts";

const KINDS: Record<PlanKind, string> = {
  checklist: "a checklist",
  "spec-kit": "a spec-kit plan",
  "task-master": "a Task Master plan",
  ralph: "a Ralph plan",
  backlog: "Backlog.md tasks",
};

/** Which reading of a file was taken, and how to get the other. */
export function showFileReading(reading: FileReading): Lines {
  if (reading.kind === "prose") {
    const { name, boxes, earlier } = reading;
    return [
      boxes > 0 && `${name} is read as one goal, with its checklist. To make a task of each open item, add --plan.`,
      earlier?.updated && `${name} has changed, and ${earlier.id} takes its new text.`,
      earlier?.updated === false &&
        toned(
          "notable",
          `${earlier.id}, which ${name} held before, is still open. Drop it with: rounds cancel ${earlier.id}`,
        ),
    ];
  }
  const { kind, added, updated, cancelled, known, closed, warnings } = reading.split;
  const counts = [
    counted(added, "new task"),
    known > 0 && `${known} from before`,
    closed > 0 && `${counted(closed, "item")} left out as finished or put off`,
  ];
  const other = kind === "backlog" ? "" : " To run it as one goal, add --no-plan.";
  return [
    `${reading.name} is read as ${KINDS[kind]}: ${counts.filter(Boolean).join(", ")}.${other}`,
    updated.length > 0 && `Changed in the plan, and so updated: ${updated.join(", ")}.`,
    cancelled.length > 0 && `No longer open in the plan, and so cancelled: ${cancelled.join(", ")}.`,
    ...firstFew(warnings, 10, (warning) => toned("notable", warning)),
  ];
}

export const showSplit = (tasks: Task[]): Lines =>
  table(
    tasks.map(({ id, parent, assignee, depends_on = [], title }) => [
      id,
      assignee || "(to be claimed)",
      parent ? (depends_on.length > 0 ? `after ${firstFew(depends_on, 2, String).join(", ")}` : "") : "the goal",
      title,
    ]),
    "  ",
  );
