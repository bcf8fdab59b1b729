import { linkSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ifThere } from "../files/files.ts";
import type { Repo } from "./repo.ts";

export type IndexEnv = { GIT_INDEX_FILE: string };

let copies = 0;

/** Runs `work` on a throwaway copy of an index, so that no two callers, and no killed one, contend for a lock. */
export async function withIndexCopy<T>(repo: Repo, index: string, work: (env: IndexEnv) => Promise<T>): Promise<T> {
  const folder = join(repo.gitDir, "rounds");
  const copy = join(folder, `scratch-${process.pid}-${Date.now()}-${copies++}`);
  mkdirSync(folder, { recursive: true });
  // Git replaces an index and never modifies it in place, so a hard link serves as a copy. It also keeps the index's
  // mtime, which git compares with its files' to catch edits made within the same tick.
  if (index) ifThere(() => linkSync(index, copy));
  try {
    return await work({ GIT_INDEX_FILE: copy });
  } finally {
    rmSync(copy, { force: true });
  }
}
