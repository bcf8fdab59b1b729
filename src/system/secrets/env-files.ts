import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { upToCheckout } from "../files/checkout.ts";
import { ifPossible } from "../files/files.ts";
import { assignmentsIn } from "./env-values.ts";
import { isMeantToBeCommitted } from "./key-shapes.ts";
import { isEnvFile } from "./secret-files.ts";
import { looksRandom, secretsIn } from "./secret-values.ts";

export interface EnvVariable {
  file: string;
  name: string;
  value: string;
}

/** Enough for `apps/web/server/.env` in a large monorepo, and still a few milliseconds. */
const [DEEPEST, MOST_FOLDERS] = [3, 400];
const LARGEST_FILE = 2 ** 20;
const SHORTEST_GENERATED = 16;
const PUBLIC_NAME = /(USER|NAME|DB|DATABASE)$/i;
const NOT_SEARCHED =
  /^(\.(?!(devcontainer|docker|vercel|config|envs?|secrets)$).*|node_modules|vendor|venv|target|dist|build|__pycache__|chatrooms)$/;

/** The env files in a project's folder and below it, and above it as far as the top of its repository. */
export function findEnvFiles(project: string): string[] {
  const above = upToCheckout(project)?.slice(1) ?? [];
  const folders = [...above.map((path) => ({ path, depth: DEEPEST })), { path: project, depth: 0 }];
  const files: string[] = [];
  for (const { path, depth } of folders) {
    for (const entry of ifPossible(() => readdirSync(path, { withFileTypes: true })) ?? []) {
      if (!entry.isDirectory()) {
        if (isEnvFile(`${path}/${entry.name}`)) files.push(join(path, entry.name));
        continue;
      }
      const isSearched = !NOT_SEARCHED.test(entry.name) || basename(path) === ".envs";
      if (isSearched && depth < DEEPEST && folders.length < MOST_FOLDERS)
        folders.push({ path: join(path, entry.name), depth: depth + 1 });
    }
  }
  return files;
}

export function readEnvFile(file: string): EnvVariable[] {
  // A password manager may serve the file through a pipe, which would block until the user allows it.
  const stats = ifPossible(() => statSync(file));
  if (!stats?.isFile() || stats.size > LARGEST_FILE) return [];
  const all = ifPossible(() => assignmentsIn(readFileSync(file))) ?? [];
  // A password for development is often the name of the user or the database, which is an ordinary word of the project.
  const names = all.filter(
    ({ name, value }) => PUBLIC_NAME.test(name) && /^[\w-]+$/.test(value) && !looksRandom(value),
  );
  return all.filter(({ value }) => !names.some((other) => other.value === value)).map((found) => ({ file, ...found }));
}

/** The random secrets that an env file's own text sets. A project may well commit its other settings. */
export function generatedSecrets(path: string, text: string): { name: string; secret: string }[] {
  if (!isEnvFile(path) || text.length > LARGEST_FILE) return [];
  return assignmentsIn(Buffer.from(text)).flatMap(({ name, value }) =>
    secretsIn(name, value, true)
      .filter((secret) => looksRandom(secret, SHORTEST_GENERATED) && text.includes(secret))
      .filter((secret) => !isMeantToBeCommitted(secret, text))
      .map((secret) => ({ name, secret })),
  );
}
