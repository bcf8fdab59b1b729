import { basename } from "node:path";
import { queued } from "../queued.ts";
import { heads, ownRecord, recordBranch } from "./branches.ts";
import { saveWork } from "./commit-work.ts";
import { draftMessage, unresolvedIn } from "./drafts.ts";
import { checkOut, showRepository } from "./folder/check-out.ts";
import { commitOnto } from "./folder/publish.ts";
import { mergeCommits } from "./objects.ts";
import { fromProject } from "./paths.ts";
import { intactWorktree, worktreeTop } from "./places.ts";
import { moveBranches, readBranch } from "./refs.ts";
import type { Repo } from "./repo.ts";
import { GitFailed, git, tryGit } from "./run.ts";

/**
 * Merges a goal's branch, or one commit, into the worktree's branch, as a draft. Conflicts stay in the files.
 * The merge is made in the user's repository, so a merge driver is never the agent's copy.
 */
export async function catchUp(
  repo: Repo,
  path: string,
  to: string | { commit: string },
): Promise<{ conflicts: string[] }> {
  const top = worktreeTop(path);
  const gone = new GitFailed(`${path}: this worktree is gone. The next turn makes it again.`);
  if (!top) throw gone;
  return queued(top, async () => {
    // The agent must first fix whatever cannot be committed.
    if (!(await saveWork(repo, top))) return { conflicts: [] };
    const branch = intactWorktree(top)?.branch;
    const tip = branch && (await readBranch(repo, branch));
    if (!tip) throw gone;
    const source = typeof to === "string" ? heads(to) : to.commit;
    const [message, resolved, base] = await Promise.all([
      git(repo.top, ["log", "-1", "--format=%B", tip.commit, "--"]),
      git(repo.top, ["rev-parse", `${source}^{commit}`, `${source}^{tree}`]),
      tryGit(repo.top, ["merge-base", tip.commit, source]).then(({ stdout }) => stdout.trim()),
    ]);
    const [commit = "", tree = ""] = resolved.split("\n");
    let conflicts = unresolvedIn(message);
    if (conflicts.length > 0 || base === commit) return { conflicts };

    let head = { commit, tree };
    const record = ownRecord(repo, branch);
    if (typeof to !== "string") recordBranch(repo, branch, { ...record, merged: [...(record?.merged ?? []), commit] });
    // Fast-forward only to a goal's branch. A lone commit may be on none, and its history would then look like drafts.
    const forwarded =
      typeof to === "string" &&
      base === tip.commit &&
      (await moveBranches(repo, "catch up", [{ branch, from: tip, to: commit }]));
    if (!forwarded) {
      const merge = await mergeCommits(repo, tip.commit, commit);
      if (merge.kind === "conflict") conflicts = fromProject(repo, merge.files);
      const draft = { tree: merge.tree, parents: [tip.commit, commit], author: basename(top) };
      const text = draftMessage(`Merge ${typeof to === "string" ? to : commit}`, conflicts);
      head = { commit: await commitOnto(repo, branch, { ...draft, message: text }, tip), tree: merge.tree };
    }
    await checkOut(repo, top, head, branch);
    await showRepository(repo, top, { commit: head.commit, branch });
    return { conflicts };
  });
}
