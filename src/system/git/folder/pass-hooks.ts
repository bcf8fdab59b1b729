import { draftMessage } from "../drafts.ts";
import { filesBetween } from "../objects.ts";
import { type Head, intactWorktree } from "../places.ts";
import { readBranch } from "../refs.ts";
import type { Repo } from "../repo.ts";
import { uncommitted } from "../uncommitted.ts";
import { noteByProducts } from "./by-products.ts";
import { type Changes, changedPaths, stagedPrivately, withStaged } from "./changes.ts";
import { type RunHooks, runCommitHooks } from "./commit-hooks.ts";
import { folderAt } from "./folder-git.ts";
import { publish } from "./publish.ts";

/**
 * Runs the commit hooks, and includes their fixes in the commit. A hook that fixed files and then failed is retried
 * once.
 */
export async function passHooks(
  repo: Repo,
  top: string,
  draft: Head,
  commit: { parents: string[]; message: string; author: string },
  run: RunHooks,
  retry = true,
): Promise<Head | { output: string }> {
  const { branch } = intactWorktree(top) ?? {};
  const hooked = await runCommitHooks(repo, top, { ...commit, branch }, run).catch(async (error) => {
    await noteByProducts(repo, top);
    throw error;
  });
  const fixes = await fixesOfHooks(repo, top, commit.parents[0] ?? draft.commit);
  const tip = branch ? await readBranch(repo, branch) : undefined;
  if (tip && tip.commit !== draft.commit) return { output: `${branch} was moved while its commit hooks ran.` };
  const head = await withStaged(folderAt(repo, top), fixes, async (tree) => {
    if (hooked.kind === "passed")
      return publish(repo, top, { ...commit, tree, message: hooked.message, final: true }, tip);
    const fixed = { ...commit, tree, parents: [draft.commit], message: draftMessage(commit.message, []) };
    return tree === draft.tree ? draft : publish(repo, top, fixed, tip);
  });
  await noteByProducts(repo, top);
  if (hooked.kind === "passed") return head;
  return retry && head !== draft ? passHooks(repo, top, head, commit, run, false) : hooked;
}

async function fixesOfHooks(repo: Repo, top: string, parent: string): Promise<Changes> {
  const record = intactWorktree(top);
  if (!record) return { added: [], modified: [], removed: [], nested: [] };
  const [now, staged, own] = await Promise.all([
    uncommitted(repo, top, record),
    stagedPrivately(folderAt(repo, top), record.head.tree),
    filesBetween(repo, parent, record.head.tree),
  ]);
  const wanted = new Set([...own, ...changedPaths({ ...staged, nested: [] })]);
  const only = (files: string[]): string[] => files.filter((file) => wanted.has(file));
  return { added: only(now.added), modified: only(now.modified), removed: only(now.removed), nested: [] };
}
