import { copyFileSync } from "node:fs";
import { literal } from "../paths.ts";
import { intactWorktree } from "../places.ts";
import { withIndexCopy } from "../private-index.ts";
import type { Repo } from "../repo.ts";
import { git } from "../run.ts";
import { uncommitted } from "../uncommitted.ts";
import { changedPaths } from "./changes.ts";
import { folderAt, gitIn } from "./folder-git.ts";

const FILES_SHOWN = 500;

/** The uncommitted work in a worktree, as a patch. It stores no objects, as its secrets are not yet masked. */
export function editsSoFar(repo: Repo, top: string): Promise<string> {
  const own = folderAt(repo, top);
  // A copy of the index, so that the turn's end never finds the real one locked.
  return withIndexCopy(repo, "", async ({ GIT_INDEX_FILE: index }) => {
    const record = intactWorktree(top);
    if (!record) return "";
    copyFileSync(own.index, index);
    const folder = { ...own, index };
    const changes = await uncommitted(repo, top, record, folder);
    const files = changedPaths(changes);
    if (files.length === 0) return "";

    // Add new files with no size or mtime, which makes git read them from disk.
    const empty = await git(repo.top, ["hash-object", "-w", "--stdin"], { input: "" });
    const input = changes.added.map((file) => `100644 ${empty}\t${file}\0`).join("");
    await gitIn(folder, ["update-index", "-z", "--index-info"], { input });
    const flags = ["-p", "-M", "--no-ext-diff", "--no-textconv", "--ignore-submodules"];
    const paths = files.slice(0, FILES_SHOWN).map(literal);
    const patch = await gitIn(folder, ["diff-index", ...flags, record.head.tree, "--", ...paths]);
    const more = files.length > FILES_SHOWN ? `# Only ${FILES_SHOWN} of ${files.length} files are shown.\n` : "";
    return more + (patch && `${patch}\n`);
  });
}
