import { describeCheck, describeExtraRuns, describeFlag } from "../../core/proof/describe.ts";
import type { VerdictRecord } from "../../core/proof/evidence.ts";
import { isFinished, STATUSES } from "../../core/protocol/task.ts";
import { counted, formatDuration, formatSpend } from "../../core/protocol/text/amounts.ts";
import { firstFew } from "../../core/protocol/text/first-few.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { describeSubscription } from "../../core/protocol/text/subscription-text.ts";
import { splitHeader } from "../plans/markdown.ts";
import type { Tone } from "../text/lines.ts";
import type { ChangedFile } from "./change.ts";
import type { Decision, GoalReport, Remark, ReportHead } from "./report.ts";
import type { Whereabouts } from "./whereabouts.ts";

/** A part of the report in words, for the terminal and for Markdown alike. Any of its text may be an agent's. */
export interface Section {
  heading: string;
  /** `story` sections say what happened, as opposed to whether to trust the result. */
  about?: "story";
  /** Someone's own paragraphs. */
  quote?: string;
  items: string[];
  tone?: Tone;
  /** How many items fit on one screen. */
  room: number;
}

export function sectionsOf(report: GoalReport): Section[] {
  const { evidence, files, spend } = report;
  const verdicts = evidence.verdicts.filter((verdict) => verdict.report === evidence.report);
  const unfinished = report.tasks.filter(({ status }) => status !== "done");
  const tasks = [...unfinished, ...report.tasks.filter(({ status }) => status === "done")];
  const sections: Section[] = [
    {
      heading: "Asked",
      about: "story",
      quote: beyondTitle(report),
      items: [
        ...(report.plan ? [`The open items of ${report.plan}`] : []),
        ...report.revisions.map(({ subject }, n) => `Revision ${n + 1}: ${subject}`),
      ],
      room: report.plan ? 4 : 3,
    },
    {
      heading: `Delivered${tasks.length > 0 ? ` (${taskCounts(report)})` : ""}`,
      about: "story",
      quote: deliveries(report),
      items: tasks.map(({ id, title, status }) => `${id} ${title}${status === "done" ? "" : ` (${status})`}`),
      room: 4,
    },
    {
      heading: report.proof
        ? `Proof: ${report.proof}`
        : `Checks and reviews${isFinished(report.status) ? "" : " so far"}`,
      tone: report.proof && (report.proof === "verified" ? "good" : "notable"),
      items: [
        ...(report.proof === "unverified" ? [UNVERIFIED] : []),
        ...evidence.checks.flatMap((check) => [describeCheck(check), ...describeExtraRuns(check)]),
        ...verdicts.map(({ by, approved }) => `${by} ${approved ? "approved" : "asked for changes"}`),
        ...report.accepted.map((change) => `Accepted in review: ${describeFlag(change)}`),
        ...reason(report.accepted.length > 0 && report.flags.length === 0 && evidence.testsChanged),
      ],
      room: 8,
    },
    { heading: "Flags", tone: "notable", items: flagLines(report), room: 8 },
    { heading: "Concerns", tone: "notable", items: report.concerns.map(remark(report)), room: 5 },
    ...verdicts.filter(({ findings }) => findings).map(reviewOf),
    { heading: "Decided without you", items: report.decisions.flatMap(decisionLines(report)), room: 5 },
    { heading: files ? `Changed: ${changeSize(files)}` : "", items: files?.map(fileLine) ?? [], room: 6 },
    {
      heading: "Cost",
      about: "story",
      items:
        spend.turns > 0
          ? [
              `${counted(spend.turns, "turn")}, ${formatSpend(spend, report.subscription)}, in ${formatDuration(report.elapsedMs)}`,
              ...report.subscriptions.flatMap((each) => describeSubscription(each, "this goal")),
              ...report.models.map(modelLine(report)),
            ]
          : [],
      room: 7,
    },
  ];
  return sections.filter(({ quote, items }) => quote || items.length > 0);
}

/** A goal's text without its front matter, and without the line that gave its title. */
function beyondTitle({ asked, title }: GoalReport): string {
  const [first = "", ...rest] = splitHeader(asked).body.trim().split("\n");
  return (first.replace(/^#+\s*/, "").trim() === title ? rest : [first, ...rest]).join("\n").trim();
}

/** The first report, and then that on each revision. */
function deliveries({ revisions, delivered }: GoalReport): string {
  const texts = [...revisions.map(({ follows }) => follows), delivered];
  return texts
    .flatMap((text, n) => (text && text !== texts[n - 1] ? [n > 0 ? `Revision ${n}: ${text}` : text] : []))
    .join("\n\n");
}

const UNVERIFIED = "No test has run on this change.";

/** Such as `T-001 is done, verified: Add a chart`. */
export function headline({ id, title, status, proof }: ReportHead): string {
  const state = status === "in-progress" || status === "in-review" ? status.replace("-", " ") : status;
  return `${id} is ${state}${status === "done" && proof ? `, ${proof}` : ""}: ${oneLine(title, 100)}`;
}

/** Whether to trust it, in a line or a few. */
export function trustLines(head: ReportHead): string[] {
  const { checks, verdicts, report } = head.evidence;
  const passed = [
    ...checks.map(describeCheck),
    ...verdicts.flatMap((verdict) => (verdict.approved && verdict.report === report ? [`${verdict.by} approved`] : [])),
  ];
  const said = head.proof === "unverified" ? [UNVERIFIED, ...passed] : passed;
  return head.status === "done" ? said : [];
}

export const warningLines = (head: ReportHead): string[] => [
  ...head.flags.map((flag) => `Flag: ${describeFlag(flag)}`),
  ...head.concerns.map((concern) => `Concern of ${remark(head)(concern)}`),
];

export function describeWhere(where: Whereabouts, isDone: boolean): string | undefined {
  switch (where.kind) {
    case "nowhere":
      return isDone ? "No file was changed." : undefined;
    case "in-place":
      return `The work is in the project's folder.${where.uncommitted ? " Nothing was committed." : ""}`;
    case "branch":
      return isDone
        ? `The work waits on the branch ${where.branch}.`
        : `Its finished tasks are on the branch ${where.branch}.`;
    case "landed":
      return isDone ? "The work is landed." : undefined;
    case "delivered":
      return `The work is in commit ${where.commit.slice(0, 7)}, which is not in your current branch.`;
    case "pull-request": {
      const place = where.url
        ? `The pull request is ${where.state}: ${where.url}`
        : `The work is on ${where.branch}, and has no pull request yet.`;
      return where.held ? `${place}\n${where.held}` : place;
    }
  }
}

export function taskCounts({ tasks }: ReportHead): string {
  const counts = STATUSES.map((status) => [status, tasks.filter((task) => task.status === status).length] as const);
  const said = counts.toReversed().flatMap(([status, count]) => (count > 0 ? [`${count} ${status}`] : []));
  return said.length === 1
    ? `${counted(tasks.length, "task")} ${tasks[0]?.status}`
    : `${counted(tasks.length, "task")}: ${said.join(", ")}`;
}

const reason = (text: string | false | undefined): string[] => (text ? [`The reason given: ${text}`] : []);

function flagLines({ flags, evidence }: ReportHead): string[] {
  const has = (...kinds: string[]): boolean => flags.some(({ kind }) => kinds.includes(kind));
  return [
    ...flags.map((flag) => describeFlag(flag)),
    ...reason(has("tests-lost", "tests-skipped", "runner-weakened", "expectations-changed") && evidence.testsChanged),
    ...reason(has("still-failing") && evidence.alreadyFailing),
  ];
}

const reviewOf = ({ by, findings }: VerdictRecord): Section => ({
  heading: `Review by ${by}`,
  quote: findings,
  items: [],
  room: 0,
});

const remark =
  ({ id }: ReportHead) =>
  ({ task, by, text }: Remark): string =>
    `${by}${task === id ? "" : ` on ${task}`}: ${text}`;

const BULLET = /(?:^|\n)\s*(?:[-*•]|\d+\.) +/;
/** Agents are asked for one decision a line. A line that goes on in lower case after no full stop was only wrapped. */
const NEW_SENTENCE_LINE = /(?<=[.!?])\n(?! )|\n(?=[^\s\p{Ll}])/u;

const decisionLines =
  ({ id }: ReportHead) =>
  ({ task, text, beforeRevision }: Decision): string[] => {
    const earlier = beforeRevision ? `Before revision ${beforeRevision}: ` : "";
    return text
      .split(BULLET.test(text) ? BULLET : NEW_SENTENCE_LINE)
      .flatMap((line) => (line.trim() ? [`${earlier}${line.trim()}${task === id ? "" : ` (${task})`}`] : []));
  };

const fileLine = ({ path, added, removed }: ChangedFile): string =>
  `${path} (${added === undefined ? "binary" : `+${added} -${removed}`})`;

function changeSize(files: ChangedFile[]): string {
  const sum = (key: "added" | "removed"): number => files.reduce((total, file) => total + (file[key] ?? 0), 0);
  return `${counted(files.length, "file")}, +${sum("added")} -${sum("removed")}`;
}

const modelLine =
  (report: GoalReport) =>
  ({ name, spend, tasks }: GoalReport["models"][number]): string => {
    if (report.models.length === 1) return `On ${name}`;
    const on = report.tasks.length > 0 ? `, for ${firstFew(tasks, 6, String).join(", ")}` : "";
    return `On ${name}: ${counted(spend.turns, "turn")}, ${formatSpend(spend, report.subscription)}${on}`;
  };
