import { existsSync } from "node:fs";
import { cp, mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Repo } from "./repo.ts";

export type IndexEnv = { GIT_INDEX_FILE: string };

let copies = 0;

/** Runs `work` on a throwaway copy of an index, so that no two callers, and no killed one, contend for a lock. */
export async function withIndexCopy<T>(repo: Repo, index: string, work: (env: IndexEnv) => Promise<T>): Promise<T> {
  const folder = join(repo.gitDir, "rounds");
  const copy = join(folder, `scratch-${process.pid}-${Date.now()}-${copies++}`);
  await mkdir(folder, { recursive: true });
  // Git compares an index's own time with its files' to catch edits made within the same tick.
  if (existsSync(index)) await cp(index, copy, { preserveTimestamps: true });
  try {
    return await work({ GIT_INDEX_FILE: copy });
  } finally {
    await rm(copy, { force: true });
  }
}
