import { lstatSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { isInside } from "../files/folders.ts";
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
  // A folder stands for its files only where the whole folder was asked for.
  const asked = (folder: string) => copy.some((path) => isInside(resolve(repo.project, path), join(repo.top, folder)));
  const folders = collapsed.filter((path) => path.endsWith("/") && asked(path));
  return [...folders, ...files.filter((file) => !folders.some((folder) => file.startsWith(folder)))];
}

export async function copyFiles(repo: Repo, top: string, paths: string[]): Promise<void> {
  const options = { recursive: true, verbatimSymlinks: true, filter: isNewer };
  for (const path of paths) await cp(join(repo.top, path), join(top, path), options);
}

function isNewer(source: string, target: string): boolean {
  const [from, to] = [lstatSync(source), lstatSync(target, { throwIfNoEntry: false })];
  return !to || from.isDirectory() || from.ctimeMs >= to.mtimeMs;
}
