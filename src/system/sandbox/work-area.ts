import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { readOrEmpty } from "../files/files.ts";
import { isInside, realPath, upFrom } from "../files/folders.ts";
import { worktreeTop } from "../git/places.ts";

/** The folder that sandboxed code works in. */
export interface WorkArea {
  top: string;
  /** It is the user's own checkout, so its git data is the user's too. */
  inPlace: boolean;
  /** The git paths that stay read-only. */
  readOnly: string[];
}

export function workArea(cwd: string, project: string): WorkArea {
  const checkout = [...upFrom(realPath(project))].find(isCheckout);
  const usersGit = checkout ? gitPathsOf(checkout) : [];
  const folder = realPath(cwd);
  const worktree = worktreeTop(folder);
  if (worktree || !isInside(realPath(project), folder)) {
    const top = worktree ?? folder;
    return { top, inPlace: false, readOnly: [...usersGit, join(top, ".git/config"), join(top, ".git/hooks")] };
  }
  // A package of a monorepo installs into the top. A repository at the home folder is not the project's.
  const top = checkout && !isInside(checkout, realPath(homedir())) ? checkout : realPath(project);
  return { top, inPlace: true, readOnly: usersGit };
}

/** Codex's sandbox puts an empty `.git` in the temporary folder, which makes no repository of it. */
const isCheckout = (folder: string): boolean =>
  existsSync(join(folder, ".git", "HEAD")) || readOrEmpty(join(folder, ".git")).startsWith("gitdir:");

/** All that git reads its refs, hooks and config from, for a checkout and its submodules. */
function gitPathsOf(checkout: string): string[] {
  const dotGit = join(checkout, ".git");
  const linked = /^gitdir: (.+)/.exec(readOrEmpty(dotGit))?.[1];
  const gitDir = linked ? resolve(checkout, linked.trim()) : dotGit;
  const commonDir = resolve(gitDir, readOrEmpty(join(gitDir, "commondir")).trim());
  const submodules = [...readOrEmpty(join(checkout, ".gitmodules")).matchAll(/^\s*path\s*=\s*(.+?)\s*$/gm)];
  return [dotGit, gitDir, commonDir, ...submodules.map(([, path = ""]) => join(checkout, path, ".git"))].map(realPath);
}
