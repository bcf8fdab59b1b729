import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import type { Launch } from "./launch.ts";

/** Each folder by the name that it was given and by its real one: a tool call may use either. */
export function protectedPaths({ protect }: Launch): string[] {
  return [
    ...new Set(protect.flatMap((path) => [resolve(path), existsSync(path) ? realpathSync(path) : resolve(path)])),
  ];
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}
