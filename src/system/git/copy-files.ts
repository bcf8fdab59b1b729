import { constants, copyFileSync, existsSync, lstatSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { isInside, realPath } from "../files/folders.ts";
import { linkStats, makeFolderIn, vacateIn } from "../files/untrusted.ts";
import { excluding } from "./paths.ts";
import type { Repo } from "./repo.ts";
import { git, items } from "./run.ts";

/** The untracked files and folders that `copy` names, from the top. Tracked ones come with any checkout. */
export async function filesToCopy(repo: Repo, copy: string[]): Promise<string[]> {
  if (copy.length === 0) return [];
  const outside = copy.find((path) => !isInside(repo.top, resolve(repo.project, path)));
  if (outside) throw new Failure(`bot/config.yaml: copy names "${outside}", which is outside ${repo.top}. Remove it.`);
  const args = ["ls-files", "--others", "--full-name", "-z", "--", ...copy, ...excluding(repo.leftOut)];
  const found = await Promise.all([git(repo.project, args), git(repo.project, args.toSpliced(1, 0, "--directory"))]);
  const [files = [], collapsed = []] = found.map(items);
  // Return a folder as a whole only if the whole folder was asked for.
  const asked = (folder: string) => copy.some((path) => isInside(resolve(repo.project, path), join(repo.top, folder)));
  const folders = collapsed.filter((path) => path.endsWith("/") && asked(path));
  return [...folders, ...files.filter((file) => !folders.some((folder) => file.startsWith(folder)))];
}

/**
 * Copies files and folders from the user's checkout to the same paths in a worktree. Unless `always`, a copy that was
 * changed after its original stays. A Python environment is passed over, as its scripts would go on running the user's.
 */
export function copyFiles(repo: Repo, top: string, paths: string[], { always = false } = {}): void {
  const copy = (path: string): void => {
    const [source, target] = [join(repo.top, path), join(top, path)];
    const from = lstatSync(source);
    if (from.isDirectory()) {
      if (existsSync(join(source, "pyvenv.cfg"))) return;
      makeFolderIn(top, path);
      for (const name of readdirSync(source)) copy(join(path, name));
    } else if (always || from.ctimeMs >= (linkStats(target)?.mtimeMs ?? 0)) {
      if (from.isSymbolicLink()) symlinkSync(redirected(repo, top, readlinkSync(source)), vacateIn(top, path));
      else if (from.isFile()) copyFileSync(source, vacateIn(top, path), constants.COPYFILE_FICLONE);
    }
  };
  for (const path of paths) copy(path.replace(/\/$/, ""));
}

/** Rewrites an absolute symlink into the checkout, as `npm link` makes, to point into the worktree. */
function redirected(repo: Repo, top: string, target: string): string {
  const real = isAbsolute(target) && realPath(target);
  return real && isInside(repo.top, real) ? join(top, relative(repo.top, real)) : target;
}
