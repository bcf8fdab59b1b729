import { join } from "node:path";
import { packageRoot } from "../../installation.ts";
import { type Files, readTree } from "../../system/files/file-tree.ts";
import { lintExemptions } from "./lint-exemptions.ts";

const FOLDERS = ["agents", "chatrooms", "tasks", "skills", "bot"];

/** Read from the package, unless the workspace has a file of the same name. The config is copied once, and never updated. */
const NOT_COPIED = /^(agents\/(_presets|antigravity)\/|bot\/(workflows\/|config\.yaml$)|skills\/|chatrooms\/general\/)/;

/** Copied for editors and for `cp`, and ignored by git: each clone gets them from its own `rounds`. */
export const UNTRACKED = ["agents/_example/", "bot/schemas/"];

/** All that the package has for a workspace, copied or not. */
export const builtInFiles = (): Files =>
  new Map(FOLDERS.flatMap((folder) => [...readTree(join(packageRoot, folder), `${folder}/`)]));

/** What is copied into a workspace, and kept up to date there. */
export function templateFiles(): Files {
  const copied = [...builtInFiles()].filter(([path]) => !NOT_COPIED.test(path));
  return new Map([...copied, ...readTree(join(packageRoot, "dist", "schemas"), "bot/schemas/"), ...lintExemptions()]);
}

/** Agents belong to the user, even those that came with the template. */
export const isAgentFile = (path: string): boolean => /^agents\/[^_/][^/]*\//.test(path);
