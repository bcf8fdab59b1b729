import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Workspace } from "../../store/workspace.ts";
import type { Files } from "../../system/files/file-tree.ts";
import { readOrEmpty, replaceCache } from "../../system/files/files.ts";
import { ensureLines } from "./ensure-lines.ts";

const WHY = "rounds writes this folder, so the project's style does not apply here.";

/** Config files that turn a formatter or linter off for the folder that they are in. Messages must never be reformatted. */
const NESTED = {
  // Prettier sees a pragma in every JSON file, unless another parser is set for it.
  ".prettierrc.yaml": `# ${WHY}\nrequirePragma: true\nparser: markdown\n`,
  ".markdownlint.yaml": `# ${WHY}\ndefault: false\n`,
  "biome.json": '{ "root": false, "files": { "includes": ["!**"] } }\n',
};

/** Tools that ignore nested config files, so the workspace must be added to their ignore file at the project's top. */
const IGNORE_FILES = {
  ".markdownlintignore": /markdownlint-cli(?!2)/,
  ".prettierignore": /\bprettier\b[^"\n]*--config\b/,
};

export const IGNORE_FILE_NAMES = Object.keys(IGNORE_FILES);

/** The files that exempt a folder from the project's formatters and linters. */
export function lintExemptions(): Files {
  return new Map(Object.entries(NESTED).map(([name, text]) => [name, { data: Buffer.from(text) }]));
}

/** markdownlint-cli2 looks into `.git`, where the local state keeps each agent's instructions. */
export function exemptLocalState(workspace: Workspace): void {
  const path = workspace.local(".markdownlint.yaml");
  if (!existsSync(path)) replaceCache(path, NESTED[".markdownlint.yaml"]);
}

/** The project's own ignore files that have to name the workspace. */
export function ignoreFilesIn(project: string): string[] {
  const tools = ["package.json", ".pre-commit-config.yaml"].map((file) => readOrEmpty(join(project, file))).join("\n");
  return Object.entries(IGNORE_FILES).flatMap(([file, used]) => (used.test(tools) ? [file] : []));
}

/** `folders` are from the project. */
export function ignoreInProject(project: string, folders: string[]): void {
  const lines = folders.map((folder) => `/${folder}/`);
  for (const file of ignoreFilesIn(project)) ensureLines(join(project, file), lines);
}
