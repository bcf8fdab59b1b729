import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type Checkout, checkoutAbove } from "../files/checkout.ts";
import { readOrEmpty } from "../files/files.ts";
import { isInside, realPath } from "../files/folders.ts";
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
  const checkout = checkoutAbove(realPath(project));
  const usersGit = checkout ? gitPathsOf(checkout) : [];
  const folder = realPath(cwd);
  const worktree = worktreeTop(folder);
  if (worktree || !isInside(realPath(project), folder)) {
    const top = worktree ?? folder;
    return { top, inPlace: false, readOnly: [...usersGit, join(top, ".git/config"), join(top, ".git/hooks")] };
  }
  // A package of a monorepo installs into the top. A repository at the home folder is not the project's.
  const top = checkout && !isInside(checkout.top, realPath(homedir())) ? checkout.top : realPath(project);
  return { top, inPlace: true, readOnly: usersGit };
}

/** All that git reads its refs, hooks and config from, for a checkout and its submodules. */
function gitPathsOf({ top, gitDir }: Checkout): string[] {
  const commonDir = resolve(gitDir, readOrEmpty(join(gitDir, "commondir")).trim());
  const submodules = [...readOrEmpty(join(top, ".gitmodules")).matchAll(/^\s*path\s*=\s*(.+?)\s*$/gm)];
  return [join(top, ".git"), gitDir, commonDir, ...submodules.map(([, path = ""]) => join(top, path, ".git"))].map(
    realPath,
  );
}
