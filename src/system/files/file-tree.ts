import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "./files.ts";

export interface Content {
  data: Buffer;
  mode?: number;
}

/** Files by their path below some folder, written with `/`. */
export type Files = Map<string, Content>;

const NEVER_COPIED = [".git", "node_modules", ".env", ".DS_Store"];

/** The files below `folder`, with `prefix` before each path. Links are left out: they may point anywhere. */
export function readTree(folder: string, prefix = ""): Files {
  const entries = listFolder(folder).filter(({ name }) => !NEVER_COPIED.includes(name));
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
