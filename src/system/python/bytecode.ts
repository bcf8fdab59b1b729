import { existsSync } from "node:fs";
import { join } from "node:path";
import { statsIn, vacateIn } from "../files/untrusted.ts";
import type { Repo } from "../git/repo.ts";
import { git, items } from "../git/run.ts";

/**
 * Removes the cached bytecode for a tree's files from a checkout. Python detects stale bytecode by size and mtime in
 * seconds, and the bot may check out two versions of a file within one second.
 */
export async function dropBytecode(repo: Repo, tree: string, top: string): Promise<void> {
  const folders = items(await git(repo.top, ["ls-tree", "-r", "-d", "-z", "--name-only", tree]));
  for (const cache of ["", ...folders].map((folder) => join(folder, "__pycache__")))
    if (existsSync(join(top, cache)) && statsIn(top, cache)) vacateIn(top, cache);
}
