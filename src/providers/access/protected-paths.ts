import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Launch } from "../launch.ts";

/** Each folder by the name that it was given and by its real one: a tool call may use either. */
export function protectedPaths({ protect }: Launch): string[] {
  return [
    ...new Set(protect.flatMap((path) => [resolve(path), existsSync(path) ? realpathSync(path) : resolve(path)])),
  ];
}
