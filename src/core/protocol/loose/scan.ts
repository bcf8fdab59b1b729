export const QUOTED = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"|'[^']*(?:''[^']*)*'`;

/** An apostrophe inside a word does not open a quotation. */
const SKIPPED = String.raw`\\[^]|(?<![\p{L}\p{N}])(?:${QUOTED})`;
const HASHES = String.raw`${SKIPPED}|(?<=^|\s)#`;
const MARKS = String.raw`${SKIPPED}|(?<=^|\s)#\s[^\n]*|[[\]{}(),\n]`;

/**
 * A line without its comment. A `#` in quotes starts none, and neither does one that reads as part of a sentence or a
 * command: `issue #42`, `the #general room`.
 */
export function withoutComment(line: string): string {
  if (!line.includes("#")) return line;
  const firstGap = line.search(/\s/);
  for (const { 0: found, index } of line.matchAll(new RegExp(HASHES, "gu"))) {
    if (found !== "#") continue;
    const next = line[index + 1] ?? " ";
    const apart = index > 1 && /\s/.test(line.charAt(index - 2));
    const afterOneWord = index > 0 && firstGap === index - 1 && /\D/.test(next);
    if (/[\s#]/.test(next) || apart || afterOneWord) return line.slice(0, index).trimEnd();
  }
  return line;
}

export interface Part {
  text: string;
  /** How many lines below the start it begins. */
  below: number;
}

/** Splits at the commas that are outside quotes and brackets, and drops comments. */
export function commaParts(text: string): Part[] {
  const parts: Part[] = [];
  let [part, from, depth, lines, below] = ["", 0, 0, 0, 0];
  for (const { 0: mark, index } of text.matchAll(new RegExp(MARKS, "gu"))) {
    part += text.slice(from, index);
    from = index + mark.length;
    if ("[{(".includes(mark)) depth++;
    if ("]})".includes(mark)) depth = Math.max(0, depth - 1);
    if (mark === "\n") lines++;
    if (mark === "\n" && below === lines - 1 && part.trim() === "") [part, below] = ["", lines];
    if (mark === "," && depth === 0) {
      parts.push({ text: part.trim(), below });
      [part, below] = ["", lines];
    } else if (mark[0] !== "#") part += mark;
  }
  parts.push({ text: (part + text.slice(from)).trim(), below });
  return parts.filter((found) => found.text !== "");
}

/** What is between the brackets, if they enclose all the text but for comments. */
export function inside(text: string, brackets: "[]" | "{}"): string | undefined {
  const start = text.search(/\S/);
  if (text[start] !== brackets[0]) return undefined;
  let depth = 0;
  for (const { 0: mark, index } of text.matchAll(new RegExp(MARKS, "gu"))) {
    if (mark === brackets[0]) depth++;
    if (mark !== brackets[1] || --depth > 0) continue;
    const after = text.slice(index + 1).split("\n");
    return after.some((line) => /^\s*[^\s#]/.test(line)) ? undefined : text.slice(start + 1, index);
  }
  return undefined;
}
