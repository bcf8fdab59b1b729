import { lstatSync, mkdirSync, readdirSync, rmdirSync, unlinkSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { ifPossible } from "../files/files.ts";

/**
 * On Linux, a sandbox protects a missing file by mounting an unreadable device on it, which breaks tools that walk the
 * project, such as `prettier --check .`. An empty placeholder folder is protected too, and git and those tools skip it.
 */
export function makePlaceholders(paths: string[]): void {
  for (const path of paths)
    ifPossible(() => {
      mkdirSync(dirname(path), { recursive: true });
      if (lstatSync(dirname(path)).isSymbolicLink()) return;
      // Git warns about a folder of this name.
      if (basename(path) === ".gitmodules") writeFileSync(path, "", { flag: "wx" });
      else mkdirSync(path);
    });
}

/** Placeholders that are no longer empty are kept. */
export function removePlaceholders(paths: string[]): void {
  const isEmptyFile = (path: string): boolean => lstatSync(path).isFile() && lstatSync(path).size === 0;
  for (const path of paths) ifPossible(() => (isEmptyFile(path) ? unlinkSync(path) : rmdirSync(path)));
}

/** An empty folder that a killed run left behind counts too. */
export function isMissingOrPlaceholder(path: string): boolean {
  const stats = ifPossible(() => lstatSync(path));
  if (stats?.isDirectory()) return ifPossible(() => readdirSync(path).length) === 0;
  return !stats;
}
