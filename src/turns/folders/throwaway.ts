import { basename } from "node:path";
import { listWorktrees, worktreeTop } from "../../system/git/places.ts";
import type { Repo } from "../../system/git/repo.ts";
import { snapshotCommit } from "../../system/git/snapshot.ts";
import { borrowUnrecorded } from "../../system/git/unrecorded.ts";
import { removeWorktree, type WorktreeOptions } from "../../system/git/worktree.ts";
import type { Context } from "../context.ts";
import { needRepo } from "./isolation.ts";
import { readyWorktree } from "./worktree.ts";

/**
 * Makes a copy of a snapshot of the project's folder, and returns the project's place in it. Work in place has no
 * `setup` to rely on, so the copy borrows what the project has installed. Its name starts with `_`: nothing in it is
 * ever kept.
 */
export async function openThrowaway(
  context: Context,
  folder: Pick<WorktreeOptions, "name" | "forAgent">,
  tree: string,
  signal: AbortSignal,
): Promise<string> {
  const repo = needRepo(context);
  const cwd = await readyWorktree(context, { ...folder, from: await snapshotCommit(repo, tree) }, signal, false);
  await borrowUnrecorded(repo, tree, worktreeTop(cwd) ?? cwd);
  return cwd;
}

export async function removeThrowaways(repo: Repo): Promise<void> {
  for (const top of listWorktrees(repo)) if (/^_(copy|review)-/.test(basename(top))) await removeWorktree(top);
}
