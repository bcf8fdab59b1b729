import { join } from "node:path";
import { digest } from "../../files/digest.ts";
import { gitConfig } from "../config.ts";
import { type Head, isBots, readWorktree, updateWorktree, type WorktreeRecord } from "../places.ts";
import { listRefs } from "../refs.ts";
import type { Repo } from "../repo.ts";
import { checkOutFiles } from "./changes.ts";
import { folderAt, gitIn } from "./folder-git.ts";
import { restoreHeldWork, shelveHeldWork } from "./held-work.ts";
import { ALWAYS_IGNORED, contentOf, neverCommitted, patternFor, SANDBOX_PLACEHOLDERS } from "./not-work.ts";
import { type View, writePrivateRepository } from "./private-repository.ts";
import { checkOutSubmodules, submodulesIn } from "./submodules.ts";

export const LOCKFILE = /(\.lock(b|file)?|[-.]lock\.\w+|shrinkwrap\.json|go\.sum)$/;
export const PYTHON_MANIFEST =
  /(^|\/)(pyproject\.toml|setup\.(py|cfg)|Pipfile|requirements[^/]*\.txt|requirements\/[^/]+\.txt)$/;
const MANIFEST = /(^|\/)(package\.json|Cargo\.toml|go\.mod|Gemfile|composer\.json|Makefile|\.gitmodules)$/;
const DEPENDENCY_FILE = new RegExp([LOCKFILE, PYTHON_MANIFEST, MANIFEST].map(({ source }) => source).join("|"));

/** The refs that a worktree gets copies of. */
export const USERS_REFS = ["refs/heads", "refs/tags", "refs/remotes"];

/** Gives a worktree a commit's files. The caller has saved its work, and has its turn in the worktree's queue. */
export async function checkOut(repo: Repo, top: string, head: Head, branch?: string): Promise<WorktreeRecord> {
  const folder = folderAt(repo, top);
  const before = readWorktree(top) ?? { copied: [] };
  if (!isBots(top)) shelveHeldWork(top, before);
  // After a kill from here on, the files are a mixture that is no one's work.
  updateWorktree(top, { head: undefined, branch: undefined, held: [] });
  await checkOutFiles(folder, head.commit);
  if (before.checkout && (isBots(top) || !before.head)) {
    const spared = [...before.copied, ...(before.setUpFiles ?? [])].map((path) => `--exclude=${patternFor(path)}`);
    await gitIn(folder, ["clean", "-ffdq", ...spared]);
  }
  const listed = before.listed === head.tree && !before.submodules ? undefined : await list(repo, top, head);
  const submodules = listed && (await checkOutSubmodules(repo.top, top, listed.submodules));
  const placed = Object.entries(before.placed ?? {}).filter(([file, content]) => content === contentOf(top, file));
  const record = updateWorktree(top, {
    ...listed?.facts,
    submodules: listed?.submodules.length ? submodules : undefined,
    checkout: repo.top,
    head,
    branch,
    placed: Object.fromEntries(placed),
    // The checkout has undone what `setup` did to tracked files.
    setUp: placed.length < Object.keys(before.placed ?? {}).length ? undefined : before.setUp,
  });
  if (branch) restoreHeldWork(top, branch);
  return readWorktree(top) ?? record;
}

/** Brings the record up to date with a commit that was made in the worktree, which may have changed a lockfile. */
export async function relist(
  repo: Repo,
  top: string,
  record: WorktreeRecord & { head: Head },
): Promise<WorktreeRecord> {
  return record.listed === record.head.tree ? record : updateWorktree(top, (await list(repo, top, record.head)).facts);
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
    ignored: [...ALWAYS_IGNORED, ...placeholders, ...own],
    settings: { "core.hookspath": hooksPath },
  });
  updateWorktree(top, { indexStamp });
}

async function list(repo: Repo, top: string, { tree }: Head) {
  const listing = await gitIn(folderAt(repo, top), ["ls-files", "--stage", "-z"]);
  const files = listing
    .split("\0")
    .map((entry) => entry.replace("\t", "/"))
    .filter((entry) => DEPENDENCY_FILE.test(entry));
  const python = files.some((entry) => PYTHON_MANIFEST.test(entry));
  return { submodules: submodulesIn(listing), facts: { listed: tree, lockfiles: digest(files.join("\0")), python } };
}
