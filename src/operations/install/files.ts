import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export interface Content {
  data: Buffer;
  mode?: number;
}

/** Files by their path below some folder, written with `/`. */
export type Files = Map<string, Content>;

const NEVER_COPIED = [".git", "node_modules", ".env", ".DS_Store"];

/** The files below `folder`, with `prefix` before each path. Links are left out: they may point anywhere. */
export function readTree(folder: string, prefix = ""): Files {
  if (!existsSync(folder)) return new Map();
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !NEVER_COPIED.includes(name));
  return new Map(
    entries.flatMap((entry): [string, Content][] => {
      const file = join(folder, entry.name);
      if (entry.isDirectory()) return [...readTree(file, `${prefix}${entry.name}/`)];
      if (!entry.isFile()) return [];
      const mode = statSync(file).mode & 0o100 ? 0o777 : 0o666;
      return [[prefix + entry.name, { data: readFileSync(file), mode }]];
    }),
  );
}

export const readIfThere = (file: string): Buffer | undefined => (existsSync(file) ? readFileSync(file) : undefined);

/** Line ends do not count, because git may change them in a checkout. */
export const hashOf = (data: Buffer): string =>
  createHash("sha256").update(data.toString("latin1").replaceAll("\r\n", "\n"), "latin1").digest("hex");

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
