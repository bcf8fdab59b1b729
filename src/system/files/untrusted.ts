import { lstatSync, mkdirSync, readFileSync, rmSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { ifThere } from "./files.ts";

// Agents can write to these folders and the bot has the user's rights, so these functions never follow symlinks.

export const linkStats = (path: string): Stats | undefined => ifThere(() => lstatSync(path));

/** Makes `path` a real folder below `top`. A link or a file in its way is removed. */
export function makeFolderIn(top: string, path: string): string {
  let folder = top;
  for (const name of path.split("/").filter((name) => name && name !== ".")) {
    folder = join(folder, name);
    if (linkStats(folder)?.isDirectory()) continue;
    rmSync(folder, { force: true });
    mkdirSync(folder);
  }
  return folder;
}

/** Removes whatever is at `path` below `top`, and returns a path that is safe to write. */
export function vacateIn(top: string, path: string): string {
  makeFolderIn(top, dirname(path));
  rmSync(join(top, path), { recursive: true, force: true });
  return join(top, path);
}

/** Undefined if nothing is at `path` below `top`, or if the way to it leads through a link. */
export function statsIn(top: string, path: string): Stats | undefined {
  const parent = dirname(path);
  return parent === "." || statsIn(top, parent)?.isDirectory() ? linkStats(join(top, path)) : undefined;
}

/** Undefined unless it is a regular file. */
export const readIn = (top: string, path: string): Buffer | undefined =>
  statsIn(top, path)?.isFile() ? readFileSync(join(top, path)) : undefined;
