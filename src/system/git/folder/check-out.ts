import { basename, join } from "node:path";
import { readOrEmpty } from "../../files/files.ts";
import { gitConfig } from "../config.ts";
import { changesBetween } from "../objects.ts";
import { type Head, isBots, readWorktree, updateWorktree, type WorktreeRecord } from "../places.ts";
import { listRefs } from "../refs.ts";
import type { Repo } from "../repo.ts";
import { noteByProducts } from "./by-products.ts";
import { checkOutFiles, switchFiles } from "./changes.ts";
import { listDependencies } from "./dependencies.ts";
import { folderAt, gitIn } from "./folder-git.ts";
import { restoreHeldWork, shelveHeldWork } from "./held-work.ts";
import { contentOf, neverCommitted, patternFor, SANDBOX_PLACEHOLDERS } from "./not-work.ts";
import { type View, writePrivateRepository } from "./private-repository.ts";
import { checkOutSubmodules } from "./submodules.ts";

/** The refs that a worktree gets copies of. */
export const USERS_REFS = ["refs/heads", "refs/tags", "refs/remotes"];

/** Checks a commit out in a worktree. The caller must have saved its work, and be inside the worktree's queue. */
export async function checkOut(repo: Repo, top: string, head: Head, branch?: string): Promise<WorktreeRecord> {
  const before = readWorktree(top) ?? { copied: [] };
  if (!isBots(top)) shelveHeldWork(top, before);
  // Clear the record first: after a crash from here on, the files are a mixture that must not be saved as work.
  updateWorktree(top, { head: undefined, branch: undefined, held: [] });
  await replaceFiles(repo, top, before, head);
  const { gitlinks = [] } = updateWorktree(top, await listDependencies(repo, top, before, head.tree));
  const placed = Object.entries(before.placed ?? {}).filter(([file, content]) => content === contentOf(top, file));
  const uncovered = !isBots(top) && before.head && (await ignoresOtherFiles(repo, before.head.tree, head.tree));
  const record = updateWorktree(top, {
    checkout: repo.top,
    head,
    branch,
    submodules: await checkOutSubmodules(repo.top, top, gitlinks),
    placed: Object.fromEntries(placed),
    // If the checkout reverted what `setup` did to tracked files, `setup` must run again.
    setUp: placed.length < Object.keys(before.placed ?? {}).length ? undefined : before.setUp,
  });
  if (uncovered) await noteByProducts(repo, top);
  if (branch) restoreHeldWork(top, branch);
  return readWorktree(top) ?? record;
}

async function replaceFiles(repo: Repo, top: string, before: WorktreeRecord, head: Head): Promise<void> {
  const folder = folderAt(repo, top);
  const known = !isBots(top) && before.head;
  if (known && !before.gitlinks?.length && (await switchFiles(folder, known.tree, head.tree))) return;
  await checkOutFiles(folder, head.commit);
  if (known || !before.checkout) return;
  const spared = [...before.copied, ...(before.setUpFiles ?? [])].map((path) => `--exclude=${patternFor(path)}`);
  await gitIn(folder, ["clean", "-ffdq", ...spared]);
}

/**
 * If the ignore rules differ, files that the last task ignored, such as its build, must not become the next task's
 * work.
 */
async function ignoresOtherFiles(repo: Repo, from: string, to: string): Promise<boolean> {
  const changes = await changesBetween(repo, from, to).catch(() => undefined);
  return !changes || changes.some(({ file }) => basename(file) === ".gitignore");
}

/** Writes the repository that agents, checks and hooks see in the worktree. */
export async function showRepository(repo: Repo, top: string, view: Omit<View, "refs"> & Partial<View>): Promise<void> {
  const record = readWorktree(top) ?? { copied: [] };
  const placeholders = SANDBOX_PLACEHOLDERS.filter((name) => !/^\.(vscode|idea|claude)$/.test(name));
  const own = [...neverCommitted(repo, record), ...Object.keys(record.placed ?? {})].map(patternFor);
  const hooksPath = (await gitConfig(repo)).get("core.hookspath") ?? join(repo.commonDir, "hooks");
  const indexStamp = await writePrivateRepository(folderAt(repo, top), {
    ...view,
    refs: view.refs ?? (await listRefs(repo, ...USERS_REFS)),
    ignored: [readOrEmpty(`${top}.ignore`), ...placeholders, ...own],
    settings: { "core.hookspath": hooksPath },
  });
  updateWorktree(top, { indexStamp });
}
