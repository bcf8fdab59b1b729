import type { DiffFile } from "../../api/dashboard/diff-files.ts";
import { highlight, type Piece } from "./highlight.ts";

/** A minified line takes seconds to colour and lay out, so the rest of a longer one is shown only on request. */
const LONGEST_LINE = 1000;

export interface DiffLine {
  /** `note`: the gap before a hunk, or git's "No newline at end of file". */
  kind: "added" | "removed" | "same" | "note";
  sign: string;
  /** In the new file or, for a removed line, in the old one. */
  number?: number;
  code: string;
  /** What was cut from the end of `code`. */
  rest: string;
  pieces: Piece[];
}

const KINDS: Record<string, DiffLine["kind"]> = { "+": "added", "-": "removed", "\\": "note" };
const GAP: DiffLine = { kind: "note", sign: "⋯", code: "", rest: "", pieces: [] };

/** The user approves what a diff shows, so a character that hides or reorders text is spelled out and not dropped. */
const HIDING = /[^\P{Cc}\t\r]|\r(?!$)|[\u202a-\u202e\u2066-\u2069]/gu;
export const spelled = (line: string): string =>
  line.replace(HIDING, (found) => `‹U+${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`);

export const lineCount = ({ hunks }: DiffFile): number => hunks.reduce((sum, { lines }) => sum + lines.length, 0);

/** A file's first `limit` lines, numbered and coloured. */
export function diffLines({ path, hunks }: DiffFile, limit: number): DiffLine[] {
  let left = limit;
  return hunks.flatMap(({ oldStart, newStart, lines: all }, n) => {
    if (left <= 0) return [];
    const next = { old: oldStart, new: newStart };
    const lines = all.slice(0, left).map((line): DiffLine => {
      const kind = KINDS[line.charAt(0)] ?? "same";
      const number = kind === "note" ? undefined : kind === "removed" ? next.old++ : next.new++;
      if (kind === "same") next.old++;
      const [code, rest] = [line.slice(1, LONGEST_LINE + 1), line.slice(LONGEST_LINE + 1)];
      return { kind, sign: line.charAt(0), number, code, rest, pieces: [{ text: spelled(code) }] };
    });
    left -= lines.length;
    // The old and the new text are highlighted apart, as their mix need not be valid code.
    if (lines.some(({ kind }) => kind === "removed")) colour(path, lines, "removed");
    colour(path, lines, "added");
    return n > 0 ? [GAP, ...lines] : lines;
  });
}

function colour(path: string, lines: DiffLine[], side: "added" | "removed"): void {
  const own = lines.filter(({ kind, rest }) => (kind === side || kind === "same") && !rest);
  const coloured = highlight(
    path,
    own.map(({ code }) => spelled(code)),
  );
  for (const [n, line] of own.entries()) line.pieces = coloured[n] ?? line.pieces;
}
