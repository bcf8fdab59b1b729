import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ifPossible } from "../files/files.ts";
import type { Change } from "./objects.ts";
import type { Repo } from "./repo.ts";

/**
 * Files on disk where these changes would add one, or in a folder that they would replace by a file or a link. Git
 * deletes such a file silently if it is ignored.
 */
export function inTheWay({ top }: Repo, changes: Change[]): string[] {
  const deleted = changes.filter(({ how }) => how === "deleted").map(({ file }) => file);
  const survivorsIn = (path: string): string[] => {
    if (deleted.includes(path)) return [];
    if (!deleted.some((gone) => gone.startsWith(`${path}/`))) return [path];
    const names = ifPossible(() => lstatSync(join(top, path)))?.isDirectory() ? readdirSync(join(top, path)) : [];
    return names.flatMap((name) => survivorsIn(`${path}/${name}`));
  };
  return changes
    .filter(({ how, file }) => how === "added" && isTaken(join(top, file)))
    .filter(({ file }) => !deleted.some((gone) => file.startsWith(`${gone}/`)))
    .flatMap(({ file }) => survivorsIn(file));
}

function isTaken(path: string): boolean {
  try {
    return Boolean(lstatSync(path));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ENOENT";
  }
}
