import { mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { readJson, writeJson } from "../../files/files.ts";
import { linkStats, statsIn, vacateIn } from "../../files/untrusted.ts";
import { updateWorktree, type WorktreeRecord } from "../places.ts";
import { isBelow } from "./not-work.ts";

// "Held work" is work in a submodule or nested repository, which no commit can contain. When the worktree moves on to
// another task, it is moved to a folder named after the task's branch, and restored with the task.

export const HELD = ".held";

const shelfFor = (worktrees: string, branch: string): string =>
  join(worktrees, `${branch.replaceAll("/", "-")}${HELD}`);

export function shelveHeldWork(top: string, { held = [], branch }: WorktreeRecord): void {
  const paths = held.filter(
    (path) => statsIn(top, path) && !held.some((outer) => outer !== path && isBelow(path, outer)),
  );
  if (paths.length === 0) return;
  const own = branch && shelfFor(dirname(top), branch);
  const shelf = own && !linkStats(own) ? own : shelfFor(dirname(top), `${branch ?? "detached"}-${Date.now()}`);
  writeJson(`${shelf}.json`, paths);
  for (const path of paths) {
    mkdirSync(dirname(join(shelf, path)), { recursive: true });
    renameSync(join(top, path), join(shelf, path));
  }
  updateWorktree(top, { held: [] });
}

export function restoreHeldWork(top: string, branch: string): void {
  const shelf = shelfFor(dirname(top), branch);
  const paths = readJson<string[]>(`${shelf}.json`)?.filter((path) => statsIn(shelf, path));
  if (!paths) return;
  updateWorktree(top, { held: paths });
  for (const path of paths) renameSync(join(shelf, path), vacateIn(top, path));
  for (const path of [shelf, `${shelf}.json`]) rmSync(path, { recursive: true, force: true });
}

/** Sets aside a retired branch's held work, so that it is not restored to a new branch of that name. */
export const disownHeldWork = (worktrees: string, branch: string): void =>
  rmSync(`${shelfFor(worktrees, branch)}.json`, { force: true });
