// `git status` shows no change to a file that is marked with `--assume-unchanged` or `--skip-worktree`.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { fromProject } from "./paths.ts";
import type { Repo } from "./repo.ts";
import { git, items } from "./run.ts";

/** Those of the files, from the top, that are so marked. A sparse checkout marks the files that it leaves out too. */
export async function hiddenAmong(repo: Repo, files: string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const entries = items(await git(repo.top, ["ls-files", "-v", "-z"]));
  const marked = new Set(entries.filter((entry) => /^[a-zS]/.test(entry)).map((entry) => entry.slice(2)));
  return files.filter((file) => marked.has(file) && existsSync(join(repo.top, file)));
}

export function revealFirst(repo: Repo, files: string[]): string {
  const paths = files.map((file) => join(repo.top, file));
  // Git applies only one of these flags at a time.
  const commands = ["--no-assume-unchanged", "--no-skip-worktree"].map(
    (flag) => `  ${shellWords(["git", "update-index", flag, "--", ...paths])}`,
  );
  return [
    `the work changes ${fromProject(repo, files).join(", ")}, where you have told git to ignore your edits. Undo that, and land again:`,
    ...commands,
  ].join("\n");
}
