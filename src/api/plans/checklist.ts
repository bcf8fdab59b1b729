import { basename } from "node:path";
import { asTitle, splitHeader } from "./markdown.ts";
import { type Box, indentOf, outlineOf, proseOf, type Section } from "./outline.ts";
import { inSequence, type Plan, type PlanItem, paragraphs } from "./plan.ts";
import { isSpecKit, specKitItems, TASK_ID } from "./spec-kit.ts";

/** Headings and labels over a list of conditions, which are not pieces of work. */
const CONDITIONS =
  /\b(?:acceptance(?: criteria| checklist)?|(?:success|exit|completion) criteria|definition of done|(?:done|complete) when|test plan|(?:review|validation|submission) checklist|(?:should|must))\W*$|^[\W\d]*(?:requirements|criteria|constraints|non-goals|out of scope|expected \w+)\W*$|\bverify\b.*:\W*$/i;
const WORK =
  /^[\W\d]*(?:(?:implementation|action|remaining|open|next|sub)[ -]?)?(?:tasks|to[ -]?dos?|plan|steps?|items|phase|milestone|backlog|roadmap)\b|\bimplementation checklist\b/i;
const PLAN_FILE = /(?:^|[-_. ])(?:tasks|to-?dos?|plan|backlog|roadmap|checklist)\.\w+$/i;
const NEW_BLOCK = /^\s*(?:[-*+•>|[]|\d+[.)]\s|```)/;
const GENERIC_TITLE = /^\W*(?:implementation )?(?:tasks|plan|to-?do|checklist)(?: list)?\W*$/i;
const ACCEPTANCE_LINE = /^\W*(?:acceptance(?: criteria)?|done when|verify)[*_]*:[*_]*\s*/i;

export type ChecklistReading =
  | { kind: "plan"; plan: Plan }
  /** `boxes` counts the open boxes that `--plan` would make tasks of. */
  | { kind: "prose"; boxes: number };

/** Reads Markdown as a plan if it is one, or if `forced`. */
export function readChecklist(text: string, path: string, forced: boolean): ChecklistReading {
  const { fields, body } = splitHeader(text);
  const everything = () => outlineOf(body, () => false);
  const work = outlineOf(body, isCondition);
  const { boxes, sections } = forced && work.boxes.length === 0 ? everything() : work;
  const kind = isSpecKit(boxes) ? "spec-kit" : "checklist";
  if (boxes.length === 0 || !(forced || kind === "spec-kit" || looksLikePlan(boxes, sections, path)))
    return { kind: "prose", boxes: (boxes.length > 0 ? boxes : everything().boxes).filter(isOpen).length };

  const items = kind === "spec-kit" ? specKitItems(boxes, itemOf) : inSequence(boxes.map(itemOf));
  const heading = sections.find(({ prose }) => /^#\s/.test(prose[0] ?? "") || /^=+$/.test(prose[1] ?? ""))?.headings[0];
  const named = typeof fields.title === "string" ? fields.title : heading?.replace(/^tasks:\s*/i, "");
  return {
    kind: "plan",
    plan: {
      kind,
      title: named && !GENERIC_TITLE.test(named) ? asTitle(named) : undefined,
      context: proseOf(sections),
      items,
      warnings: [],
    },
  };
}

const isOpen = ({ state }: Box): boolean => state === "open";

const isCondition = ({ text, label, section }: Box): boolean =>
  [label ?? "", section.headings.at(-1) ?? ""].some((words) => CONDITIONS.test(words.slice(-200))) &&
  !TASK_ID.test(text);

/**
 * The heading over its boxes calls them work, or it is mostly boxes. A name or title such as "plan" counts for less:
 * a plan in prose often ends in a short list of things to verify.
 */
function looksLikePlan(boxes: Box[], sections: Section[], path: string): boolean {
  const over = ({ label = "", section }: Box): string[] => [label, ...section.headings.slice(section.parent ? 1 : 0)];
  if (boxes.some((box) => over(box).some((words) => WORK.test(words)))) return true;
  const size = (lines: string[]): number => lines.join("").replace(/\s/g, "").length;
  const prose = size(sections.flatMap(({ prose, headings }) => prose.slice(headings.length > 0 ? 1 : 0)));
  const listed = size(boxes.flatMap(({ text, below }) => [text, ...below]));
  const isNamedSo = PLAN_FILE.test(basename(path)) || boxes.some(({ section }) => WORK.test(section.headings[0] ?? ""));
  return isNamedSo ? prose < 4 * listed : 2 * prose < listed;
}

function itemOf({ state, text, below, section, label }: Box, position: number): PlanItem {
  const end = below.findIndex((line) => !line.trim() || NEW_BLOCK.test(line) || ACCEPTANCE_LINE.test(line));
  const wrapped = end < 0 ? below : below.slice(0, end);
  const sentence = [text, ...wrapped.map((line) => line.trim())].join(" ");
  const rest = below.slice(wrapped.length);
  const margin = rest.reduce((least, line) => (line.trim() ? Math.min(least, indentOf(line)) : least), Infinity);
  const lines = rest.map((line) => line.replace(/^\s+/, " ".repeat(Math.max(0, indentOf(line) - margin))).trimEnd());
  const acceptance = takeAcceptance(lines);
  const title = asTitle(sentence);
  const group = label && label.length <= 80 && /^\s*(?:[-*+]|\d+[.)])\s|:\W*$/.test(label) && `Under: ${label}`;
  return {
    id: `item ${position + 1}`,
    title,
    state,
    dependsOn: [],
    notes: paragraphs(title !== sentence && sentence, lines.join("\n"), group),
    acceptance,
    section: section.parent || !section.prose[0]?.startsWith("# ") ? asTitle(section.headings.at(-1) ?? "") : undefined,
  };
}

/** Removes an `Acceptance:` line, with what is listed under it, and returns its text. */
function takeAcceptance(lines: string[]): string | undefined {
  const start = lines.findIndex((line) => ACCEPTANCE_LINE.test(line));
  const first = lines[start];
  if (first === undefined) return undefined;
  const isBare = first.replace(ACCEPTANCE_LINE, "") === "" && !/^\s*[-*+] /.test(first);
  const end = lines.findIndex((line, n) => n > start && (isBare ? !line : indentOf(line) <= indentOf(first)));
  const taken = lines.splice(start, (end < 0 ? lines.length : end) - start);
  return taken
    .map((line) => line.trim())
    .join("\n")
    .replace(ACCEPTANCE_LINE, "")
    .trim();
}
