import type { DiffFile } from "../../api/dashboard/diff-files.ts";
import { highlight, type Piece } from "./highlight.ts";

export interface DiffLine {
  /** `note`: the gap before a hunk, or git's word on a missing line end. */
  kind: "added" | "removed" | "same" | "note";
  sign: string;
  /** In the new file or, for a removed line, in the old one. */
  number?: number;
  code: string;
  pieces: Piece[];
}

const KINDS: Record<string, DiffLine["kind"]> = { "+": "added", "-": "removed", "\\": "note" };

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
      const code = line.slice(1);
      return { kind, sign: line.charAt(0), number, code, pieces: [{ text: spelled(code) }] };
    });
    left -= lines.length;
    // Each side is a program of its own.
    for (const side of ["removed", "added"]) {
      const own = lines.filter(({ kind }) => kind === side || kind === "same");
      const coloured = highlight(
        path,
        own.map(({ code }) => spelled(code)),
      );
      for (const [at, line] of own.entries()) line.pieces = coloured[at] ?? line.pieces;
    }
    return n > 0 ? [{ kind: "note", sign: "⋯", code: "", pieces: [] }, ...lines] : lines;
  });
}
