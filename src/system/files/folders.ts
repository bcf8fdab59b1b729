import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { ifPossible } from "./files.ts";

/** Whether a path is this folder or lies below it. Links are not followed. */
export function isInside(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== ".." && !isAbsolute(steps);
}

/** A folder, and each one above it. */
export const upFrom = (folder: string): string[] => [
  folder,
  ...(dirname(folder) === folder ? [] : upFrom(dirname(folder))),
];

/** The path with its links followed, or as it is if it does not exist. */
export const realPath = (path: string): string => ifPossible(() => realpathSync(path)) ?? path;

/** The user's own settings and signing key, outside any project. */
export const userConfigFolder = (): string => ownFolder(process.env.XDG_CONFIG_HOME, ".config");

/** Where worktrees, scratch folders and the record of trust go. */
export const userStateFolder = (): string => ownFolder(process.env.XDG_STATE_HOME, ".local/state");

export const claudeFolder = (env = process.env): string => env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");

/** A relative path would lead into whichever project a command runs in, so it is ignored, as the XDG standard asks. */
const ownFolder = (chosen: string | undefined, usual: string): string =>
  join(chosen && isAbsolute(chosen) ? chosen : join(homedir(), usual), "rounds");
