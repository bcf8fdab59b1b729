import { fromProject } from "./paths.ts";
import type { Repo } from "./repo.ts";
import { git, items } from "./run.ts";

/**
 * Whether these changed files, named from the project, can be stashed and popped again. Git stashes no file that was
 * removed or renamed with `git rm` or `git mv`, and nothing at all after `git add --intent-to-add`.
 */
export async function canStash(repo: Repo, files: string[]): Promise<boolean> {
  const list = async (...flags: string[]): Promise<string[]> =>
    items(await git(repo.top, ["diff", "--name-only", "--no-renames", "-z", ...flags, "--"]));
  const [removed, intended] = await Promise.all([list("--diff-filter=D", "HEAD"), list("--diff-filter=A")]);
  return intended.length === 0 && !fromProject(repo, removed).some((file) => files.includes(file));
}
