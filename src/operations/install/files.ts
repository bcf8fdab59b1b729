import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Content } from "../../workspace/file-tree.ts";

export const readIfThere = (file: string): Buffer | undefined => (existsSync(file) ? readFileSync(file) : undefined);

export function writeWhole(file: string, { data, mode }: Content): void {
  mkdirSync(dirname(file), { recursive: true });
  const draft = `${file}.${process.pid}.tmp`;
  writeFileSync(draft, data, { mode });
  renameSync(draft, file);
}

/** Adds to a file such as `.gitignore` the lines that it lacks. */
export function ensureLines(file: string, lines: string[]): void {
  const text = readIfThere(file)?.toString() ?? "";
  const missing = lines.filter((line) => !text.split(/\r?\n/).includes(line));
  if (missing.length === 0) return;
  writeWhole(file, { data: Buffer.from(`${text}${/[^\n]$/.test(text) ? "\n" : ""}${missing.join("\n")}\n`) });
}
