import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { decodeFile } from "../../core/protocol/text/decode.ts";
import { cleanLineEnds } from "../../core/protocol/text/plain-text.ts";
import { upToCheckout } from "../files/checkout.ts";
import { ifPossible } from "../files/files.ts";
import { isEnvFile } from "./secret-files.ts";

export interface EnvVariable {
  file: string;
  name: string;
  value: string;
}

/** Enough for `apps/web/server/.env` in a large monorepo, and still a few milliseconds. */
const [DEEPEST, MOST_FOLDERS] = [3, 400];
const LARGEST_FILE = 2 ** 20;
const NOT_SEARCHED = /^(\..*|node_modules|vendor|venv|target|dist|build|__pycache__|chatrooms)$/;

/** The env files in a project's folder and below it, and above it as far as the top of its repository. */
export function findEnvFiles(project: string): string[] {
  const above = upToCheckout(project)?.slice(1) ?? [];
  const folders = [...above.map((path) => ({ path, depth: DEEPEST })), { path: project, depth: 0 }];
  const files: string[] = [];
  for (const { path, depth } of folders) {
    for (const entry of ifPossible(() => readdirSync(path, { withFileTypes: true })) ?? []) {
      if (!entry.isDirectory() && isEnvFile(entry.name)) files.push(join(path, entry.name));
      if (entry.isDirectory() && depth < DEEPEST && folders.length < MOST_FOLDERS && !NOT_SEARCHED.test(entry.name))
        folders.push({ path: join(path, entry.name), depth: depth + 1 });
    }
  }
  return files;
}

export function readEnvFile(file: string): EnvVariable[] {
  // A password manager may serve the file through a pipe, which would block until the user allows it.
  const stats = ifPossible(() => statSync(file));
  if (!stats?.isFile() || stats.size > LARGEST_FILE) return [];
  const values = ifPossible(() => parseEnv(cleanLineEnds(decodeFile(readFileSync(file), file)))) ?? {};
  // The parser joins a line that is no assignment, such as direnv's `use nix`, to the next name.
  return Object.entries(values).map(([name, value]) => ({
    file,
    name: name.replace(/^.*\s/s, ""),
    value: String(value).trim(),
  }));
}
