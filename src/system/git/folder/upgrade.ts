import { copyFileSync, existsSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { digest } from "../../files/digest.ts";
import { ifThere, listFolder, readText } from "../../files/files.ts";
import { queued } from "../../queued.ts";
import { heads, savedBranch } from "../branches.ts";
import { draftMessage } from "../drafts.ts";
import { commitTree } from "../objects.ts";
import { isBots, readWorktree, updateWorktree, type WorktreeRecord } from "../places.ts";
import { listBranches, type Repo, resolveRef } from "../repo.ts";
import { git } from "../run.ts";
import { showRepository } from "./check-out.ts";
import { listDependencies } from "./dependencies.ts";
import { folderAt, gitIn } from "./folder-git.ts";

/** Release 0.1.0 made git worktrees, which share the user's refs. Gives each a private repository, and touches none of its files. */
export function upgradeWorktrees(repo: Repo): Promise<void> {
  return queued(`upgrade ${repo.commonDir}`, async () => {
    const registry = join(repo.commonDir, "worktrees");
    for (const { name } of listFolder(registry)) {
      const entry = join(registry, name);
      const top = dirname(resolve(entry, readText(join(entry, "gitdir"))?.trim() ?? ""));
      const workspace = readText(`${top}.workspace`);
      // If the recorded workspace no longer exists, it is this one from before the project's folder was renamed.
      if (!workspace || (workspace !== repo.workspace && existsSync(workspace))) continue;
      const record = readWorktree(top);
      if (record && existsSync(join(top, ".git"))) await upgrade(repo, top, name, record);
      rmSync(entry, { recursive: true });
    }
  });
}

async function upgrade(repo: Repo, top: string, name: string, record: WorktreeRecord): Promise<void> {
  const entry = join(repo.commonDir, "worktrees", name);
  const folder = folderAt(repo, top);
  const { branch } = record;
  if (!record.head) {
    const checkedOut = await resolveRef(repo, `worktrees/${name}/HEAD`);
    if (checkedOut && !isBots(top) && (await listBranches(repo, `--contains=${checkedOut}`, "refs/heads")).length === 0)
      await git(repo.top, ["update-ref", heads(savedBranch(basename(top), checkedOut)), checkedOut]);
    let commit = (branch && (await resolveRef(repo, heads(branch)))) || checkedOut;
    if (!commit) return;
    const tree = await git(repo.top, ["rev-parse", `${commit}^{tree}`]);
    const merging = readText(join(entry, "MERGE_HEAD"))?.trim().split("\n");
    if (branch && merging) {
      // The merged files become uncommitted edits, and this draft records the merge's parents.
      commit = await commitTree(repo, tree, [commit, ...merging], draftMessage("Begin a merge", []));
      await git(repo.top, ["update-ref", heads(branch), commit]);
    }
    // The old index knows which files are unchanged, and which a sparse checkout leaves out.
    ifThere(() => copyFileSync(join(entry, "index"), folder.index));
    await gitIn(folder, ["read-tree", "--reset", commit]);
    const { gitlinks: empty = [] } = updateWorktree(top, await listDependencies(repo, top, {}, tree));
    const submodules = Object.fromEntries(empty.map(([path, commit]) => [path, { commit, fingerprint: digest("") }]));
    updateWorktree(top, { checkout: repo.top, head: { commit, tree }, submodules });
  }
  await showRepository(repo, top, { commit: readWorktree(top)?.head?.commit ?? "", branch });
}
