import type { Need } from "../../api/queries/needs.ts";
import { type Lines, toned } from "../../api/text/lines.ts";
import { firstFew } from "../../core/protocol/text/first-few.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { indented } from "./table.ts";

const NEEDS_SHOWN = 20;
const LEFT_OVER_SHOWN = 2;
const DETAIL_LINES = 8;

export function showNeeds(needs: Need[]): Lines {
  if (needs.length === 0) return [];
  return [
    toned("notable", "Needs you"),
    ...firstFew(needs, NEEDS_SHOWN, showNeed, (count) => `  and ${count} more: rounds status --json`).flat(),
  ];
}

/** Once the work is finished, earlier denials are no longer urgent. */
export function byUrgency(needs: Need[], isFinished: boolean): { pressing: Need[]; leftOver: Need[] } {
  const isLeftOver = ({ kind }: Need): boolean => isFinished && kind === "denied";
  return { pressing: needs.filter((need) => !isLeftOver(need)), leftOver: needs.filter(isLeftOver) };
}

export const showLeftOver = (needs: Need[]): Lines =>
  firstFew(
    needs,
    LEFT_OVER_SHOWN,
    ({ text, commands }) => `Along the way, ${oneLine(text, 120)}. To permit it next time: ${commands[0]}`,
    (count) => `and ${count} more: rounds status --json`,
  ).map((line) => toned("faint", line));

function showNeed({ kind, text, detail, commands }: Need): Lines {
  const lines = detail?.trim() ? detail.trim().split("\n") : [];
  // Show a question or a proposal in full, since the user decides on all of it.
  const shown = kind === "question" || kind === "proposal" ? lines : lines.slice(-DETAIL_LINES);
  return [
    `  ${oneLine(text)}`,
    ...shown.map((line) => toned("faint", `    | ${line}`.trimEnd())),
    ...commands.map((command) => indented(command, "    ")),
  ];
}
