import { join } from "node:path";
import { packageRoot } from "../../installation.ts";
import { CONFIG } from "../../store/workspace.ts";
import { type Files, readTree } from "../../system/files/file-tree.ts";

const FOLDERS = ["agents", "chatrooms", "tasks", "skills", "bot"];

export function templateFiles(): Files {
  const files = new Map(FOLDERS.flatMap((folder) => [...readTree(join(packageRoot, folder), `${folder}/`)]));
  // It is copied once and is the user's from then on, so it is in no manifest and no update.
  files.delete(CONFIG);
  return new Map([...files, ...readTree(join(packageRoot, "dist", "schemas"), "bot/schemas/")]);
}

/** An agent is the user's, even one that came with the template. */
export const isAgentFile = (path: string): boolean => /^agents\/[^_/][^/]*\//.test(path);
