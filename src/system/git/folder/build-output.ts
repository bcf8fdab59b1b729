// A check must pass on a fresh clone. So what was built from one tree, and git ignores, is not kept for the next.
import { join } from "node:path";
import { statsIn, vacateIn } from "../../files/untrusted.ts";
import { readWorktree, updateWorktree } from "../places.ts";
import type { Repo } from "../repo.ts";
import { items } from "../run.ts";
import { folderAt, gitIn } from "./folder-git.ts";
import { isBelow, neverCommitted } from "./not-work.ts";

/** Installed packages, generated hooks, and caches that their tools key by content. */
const REUSABLE =
  /(^|\/)(node_modules|\.?venv|vendor|Pods|\.(yarn|pnp\.\w+|pnp\.loader\.mjs|pnpm-store|bundle|tox|nox|gradle|turbo|husky)|__pycache__|[^/]*\.egg-info)(\/|$)/;

/** The ignored files and folders of a worktree that may have been built from its sources. */
async function buildOutput(repo: Repo, top: string): Promise<string[]> {
  const copied = neverCommitted(repo, readWorktree(top) ?? { copied: [] });
  const args = ["ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z"];
  const ignored = items(await gitIn(folderAt(repo, top), args));
  // Git also lists a folder that holds nothing but ignored ones.
  const innermost = ignored.filter((path, n) => !(path.endsWith("/") && ignored[n + 1]?.startsWith(path)));
  const isCache = (path: string): boolean =>
    ["CACHEDIR.TAG", "pyvenv.cfg"].some((name) => statsIn(top, join(path, name)));
  return innermost
    .map((path) => path.replace(/\/$/, ""))
    .filter(
      (path) =>
        !REUSABLE.test(path) && !isCache(path) && !copied.some((own) => isBelow(`${path}/`, own) || own === path),
    );
}

/** Removes what was built from another tree than `tree`. If `setup` built any of it, `setup` is due again. */
export async function removeBuildOutput(repo: Repo, top: string, tree: string): Promise<void> {
  const { builtFrom, setUp, setUpBuilds } = readWorktree(top) ?? {};
  if (builtFrom === tree) return;
  if (setUpBuilds) updateWorktree(top, { setUp: undefined });
  if (builtFrom || setUp) for (const path of await buildOutput(repo, top)) vacateIn(top, path);
  updateWorktree(top, { builtFrom: tree });
}

/** Call it after `setup` has run. */
export async function noteBuildOutput(repo: Repo, top: string): Promise<void> {
  updateWorktree(top, { setUpBuilds: (await buildOutput(repo, top)).length > 0 });
}
