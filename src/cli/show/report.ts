import type { GoalReport, ReportHead } from "../../api/report/report.ts";
import {
  describeWhere,
  headline,
  type Section,
  sectionsOf,
  taskCounts,
  trustLines,
  warningLines,
} from "../../api/report/wording.ts";
import { type Line, type Lines, toned } from "../../api/text/lines.ts";
import { counted } from "../../core/protocol/text/amounts.ts";
import { firstFew } from "../../core/protocol/text/first-few.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { goalName } from "../../core/schedule/place.ts";
import { showNeeds } from "./needs.ts";
import { indented } from "./table.ts";

const ITEM_LENGTH = 400;
/** In rows of about 100 characters. */
const QUOTE_ROWS: Record<string, number> = { Asked: 3, Delivered: 10, Review: 5 };

/** The report on one screen. */
export function showReport(report: GoalReport): Lines {
  const sections = sectionsOf(report).map(showSection);
  return [
    title(report),
    ...showNeeds(report.needs),
    ...sections.flatMap(({ lines }) => lines),
    sections.some(({ cut }) => cut) && toned("faint", `In full: rounds report ${report.id} --markdown`),
    ...showNext(report),
  ];
}

/** What came of a goal, whether to trust it and what to type. */
export function showHead(head: ReportHead): Lines {
  const { id, status, delivered, tasks, decisions } = head;
  const next = head.next[0]?.command;
  const where = describeWhere(head.where, status === "done");
  const lines: Lines = [
    delivered && `| ${oneLine(delivered, 300)}`,
    tasks.length > 0 && `${taskCounts(head)}.`,
    ...firstFew(trustLines(head), 3, (line) => oneLine(line, 200)),
    ...firstFew(warningLines(head), 3, (line) => toned("notable", oneLine(line, 300))),
    decisions.length > 0 && "The agents made choices of their own, which the report lists.",
    where,
    ...(status === "done" ? showCommands([`rounds report ${id}`, ...takeCommands(head)]) : [next && `Next: ${next}`]),
  ];
  return [title(head), ...lines.map((line) => line && indentedLine(line))];
}

export const showBranches = (branches: string[]): Lines =>
  firstFew(
    branches,
    5,
    (branch) => `Work waits on the branch ${branch}. See and merge it with: rounds land ${goalName(branch)}`,
  );

const takeCommands = ({ next }: ReportHead): string[] =>
  next.flatMap(({ kind, command }) => (kind === "diff" ? [] : [command]));

const showCommands = (commands: string[]): string[] =>
  commands.map((command, n) => `${n === 0 ? "Next: " : "      "}${command}`);

const indentedLine = (line: Line): Line =>
  typeof line === "string" ? indented(line) : toned(line.tone, indented(line.text));

const title = (head: ReportHead): Line =>
  toned(
    head.status !== "done" || !head.proof ? "strong" : head.proof === "verified" ? "good" : "notable",
    headline(head),
  );

const showNext = ({ where, status, next, needs }: GoalReport): Lines => [
  describeWhere(where, status === "done"),
  ...(needs.length > 0 ? [] : showCommands(next.map(({ command }) => command))),
];

function showSection({ heading, quote = "", items, tone = "strong", room }: Section): { lines: Lines; cut: boolean } {
  const said = quote.split("\n").filter((line) => line.trim());
  let left = QUOTE_ROWS[heading.split(" ")[0] ?? ""] ?? 5;
  const shown = said.flatMap((line) => {
    const kept = left > 0 ? [line.length > left * 100 ? oneLine(line, left * 100) : line] : [];
    left -= Math.ceil(line.length / 100);
    return kept;
  });
  const more = said.length - shown.length;
  return {
    lines: [
      toned(tone, heading),
      ...shown.map((line) => `  | ${line}`),
      more > 0 && toned("faint", `  | and ${counted(more, "more line")}`),
      ...firstFew(items, room, (item) => oneLine(item, ITEM_LENGTH)).map((item) => `  ${item}`),
    ],
    cut: left < 0 || items.length > room || items.some(({ length }) => length > ITEM_LENGTH),
  };
}
