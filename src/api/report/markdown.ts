import { counted } from "../../core/protocol/text/amounts.ts";
import { firstFew } from "../../core/protocol/text/first-few.ts";
import { oneLine, plainText } from "../../core/protocol/text/plain-text.ts";
import { redact } from "../../system/secrets/redact.ts";
import type { GoalReport } from "./report.ts";
import { describeWhere, headline, type Section, sectionsOf } from "./wording.ts";

/** GitHub takes 65,536 characters. */
const BODY_LIMIT = 60_000;
const QUOTE_LIMIT = 6000;
const ITEMS_LISTED = 100;

/** The whole report, for a file or a chat. */
export function reportMarkdown(report: GoalReport): string {
  const where = describeWhere(report.where, report.status === "done");
  const needs = report.needs.map(
    ({ text, commands }) =>
      `- ${inert(oneLine(text))}\n${commands.map((command) => `  - ${code(command)}`).join("\n")}`,
  );
  const parts = [
    `# ${inert(headline(report))}`,
    needs.length > 0 && `## Needs you\n\n${needs.join("\n")}`,
    ...sectionsOf(report).map(sectionMarkdown),
    (where || report.next.length > 0) && "## Next",
    where && inert(where),
    report.next.map(({ command }) => `- ${code(command)}`).join("\n"),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

/**
 * Reports as a pull request's description, without local commands or subscription usage. `lead` and `tail` are the
 * bot's own Markdown.
 */
export function pullRequestText(reports: GoalReport[], { lead = "", tail = "" } = {}): { title: string; body: string } {
  const parts = reports.flatMap((report) => [
    ...(reports.length > 1 ? [`# ${inert(headline(report))}`] : []),
    ...sectionsOf({ ...report, subscriptions: [] }).map(sectionMarkdown),
  ]);
  const whole = redact(parts.join("\n\n"));
  const cut = `${whole.slice(0, whole.lastIndexOf("\n", BODY_LIMIT))}\n\nThe rest is in ${code("rounds report")}.`;
  const body = [lead, whole.length > BODY_LIMIT ? cut : whole, tail].filter(Boolean).join("\n\n");
  const others = reports.length > 1 ? ` and ${counted(reports.length - 1, "more task")}` : "";
  return { title: redact(`${oneLine(reports[0] ? titleOf(reports[0]) : "", 120)}${others}`), body: `${body}\n` };
}

/** A long goal's title is its words cut short, so the agent's summary is better, unless that is a bare "Done". */
const titleOf = ({ title, subject }: GoalReport): string =>
  title.endsWith("…") && subject?.includes(" ") ? subject : title;

function sectionMarkdown({ heading, quote, items }: Section): string {
  const list = firstFew(items, ITEMS_LISTED, (item) => inert(oneLine(item, 2000))).map((item) => `- ${item}`);
  return [`## ${inert(heading)}`, quote && quoted(quote), list.join("\n")].filter(Boolean).join("\n\n");
}

/** Someone's paragraphs as a quotation. Lists and code spans keep their look. */
export function quoted(text: string): string {
  const kept = text.length > QUOTE_LIMIT ? `${text.slice(0, QUOTE_LIMIT)}…` : text;
  const lines = plainText(kept).trim().split("\n");
  return lines.map((line) => `> ${inert(line).replace(/^(\s*)\\\* /, "$1- ")}`.trimEnd()).join("\n");
}

const ACTIVE_WORD = /@|#\d|:\/\/|www\.|\bGH-\d/i;

/** Escapes an agent's text so that it cannot mention people, close issues, link or load images. It looks unchanged. */
export const inert = (text: string): string =>
  text.replace(/`[^`\n]+`(?!`)|[^\s`]+|`/g, (word) => {
    if (word === "`") return "&#96;";
    if (word.startsWith("`")) return word;
    return ACTIVE_WORD.test(word) ? code(word) : word.replace(/[\\*[\]<>&~|$]|(?<![a-z\d])_|_(?![a-z\d])|^#/gi, "\\$&");
  });

const code = (text: string): string => `\`${text}\``;
