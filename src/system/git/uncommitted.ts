import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { WorktreeRecord } from "./places.ts";
import { type Repo, type Status, status } from "./repo.ts";

export interface Uncommitted extends Status {
  /** What `setup` left and nobody has touched since. It is not work, and not among `files`. */
  fromSetup: string[];
}

/** The work in a worktree that is not in a commit. */
export async function uncommitted(repo: Repo, top: string, record: WorktreeRecord): Promise<Uncommitted> {
  const now = await status(top, [...repo.leftOut, ...record.copied]);
  const { setUpFiles = [], setUpAt = 0 } = record;
  const isSetups = (file: string): boolean =>
    setUpFiles.some((made) => file === made || (made.endsWith("/") && file.startsWith(made))) &&
    (changedAt(top, file) ?? Number.POSITIVE_INFINITY) <= setUpAt;
  const fromSetup = new Set(now.files.filter(isSetups));
  return { ...now, files: now.files.filter((file) => !fromSetup.has(file)), fromSetup: [...fromSetup] };
}

export const changedAt = (top: string, file: string): number | undefined =>
  lstatSync(join(top, file), { throwIfNoEntry: false })?.ctimeMs;
