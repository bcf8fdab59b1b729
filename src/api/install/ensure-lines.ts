import { readText, replaceFile } from "../../system/files/files.ts";

/** Adds to a file such as `.gitignore` the lines that it lacks. */
export function ensureLines(file: string, lines: string[]): void {
  const text = readText(file) ?? "";
  const missing = lines.filter((line) => !text.split(/\r?\n/).includes(line));
  if (missing.length === 0) return;
  replaceFile(file, `${text}${/[^\n]$/.test(text) ? "\n" : ""}${missing.join("\n")}\n`);
}
