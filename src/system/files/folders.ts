import { readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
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

/** The same for a file that is yet to be made: the links in the part that exists are followed, a dangling one too. */
export function realPathSoFar(path: string, hops = 40): string {
  const real = ifPossible(() => realpathSync.native(path));
  if (real || dirname(path) === path) return real ?? path;
  const folder = realPathSoFar(dirname(path), hops);
  const target = hops > 0 && ifPossible(() => readlinkSync(join(folder, basename(path))));
  return target ? realPathSoFar(resolve(folder, target), hops - 1) : join(folder, basename(path));
}

/** The user's own settings and signing key, outside any project. */
export const userConfigFolder = (): string => ownFolder(process.env.XDG_CONFIG_HOME, ".config");

/** Where worktrees, scratch folders and the record of trust go. */
export const userStateFolder = (): string => ownFolder(process.env.XDG_STATE_HOME, ".local/state");

export const claudeFolder = (env = process.env): string => env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");

/** A relative path would lead into whichever project a command runs in, so it is ignored, as the XDG standard asks. */
const ownFolder = (chosen: string | undefined, usual: string): string =>
  join(chosen && isAbsolute(chosen) ? chosen : join(homedir(), usual), "rounds");
