import { oneLine } from "../../core/protocol/text/plain-text.ts";

/** Rows as aligned lines. Text of any width, such as a title, belongs in the last column. */
export function table(rows: string[][], indent = ""): string[] {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell)));
  const widths = (cells[0] ?? []).map((_, n) => cells.reduce((most, row) => Math.max(most, row[n]?.length ?? 0), 0));
  const padded = (cell: string, n: number): string =>
    n === widths.length - 1 ? cell : widths[n] ? cell.padEnd(widths[n] + 2) : "";
  return cells.map((row) => `${indent}${row.map(padded).join("")}`.trimEnd());
}

export const indented = (text: string, indent = "  "): string => text.trimEnd().replaceAll(/^(?=.)/gm, indent);
