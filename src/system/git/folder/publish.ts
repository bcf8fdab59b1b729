import { basename } from "node:path";
import { heads, ownRecord, recordBranch, savedBranch } from "../branches.ts";
import { draftMessage } from "../drafts.ts";
import { commitTree, mergeTrees } from "../objects.ts";
import { fromProject } from "../paths.ts";
import { type Head, intactWorktree, isBots, readWorktree, updateWorktree } from "../places.ts";
import { moveBranches, type Ref } from "../refs.ts";
import type { Repo } from "../repo.ts";
import { GitFailed, git } from "../run.ts";
import { indexStamp } from "./private-repository.ts";

export interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  author: string;
  /** It is not a draft: it has passed the hooks, if there are any. */
  final?: boolean;
}

/** Makes a commit of a worktree's files in the user's repository, on the worktree's branch, which is at `tip`. */
export async function publish(repo: Repo, top: string, made: NewCommit, tip?: Ref): Promise<Head> {
  const { branch } = readWorktree(top) ?? {};
  const commit = await commitOnto(repo, branch, made, tip);
  if (!branch && !isBots(top)) await git(repo.top, ["update-ref", heads(savedBranch(basename(top), commit)), commit]);
  const head = { commit, tree: made.tree };
  updateWorktree(top, { head, indexStamp: indexStamp(top) });
  return head;
}

export async function commitOnto(repo: Repo, branch: string | undefined, made: NewCommit, tip?: Ref): Promise<string> {
  const commit = await commitTree(repo, made.tree, made.parents, made.message, made.author);
  if (!branch) return commit;
  if (!(await moveBranches(repo, "commit", [{ branch, from: tip, to: commit }])))
    throw new GitFailed(`${branch} was moved while rounds was committing to it. The work is still in its worktree.`);
  if (made.final) recordBranch(repo, branch, { ...ownRecord(repo, branch), hooked: commit });
  return commit;
}

/** Someone else has moved a worktree's branch. Commits the worktree's edits, which make `tree`, on top of where it is now. */
export async function rebaseEdits(repo: Repo, top: string, tree: string, tip: Ref, author: string): Promise<Head> {
  const { head, branch } = intactWorktree(top) ?? {};
  if (!head || tree === head.tree) return { commit: tip.commit, tree: tip.tree };
  const merge = await mergeTrees(repo, head.tree, tip.tree, tree);
  const message = draftMessage("Save unfinished work", merge.kind === "conflict" ? fromProject(repo, merge.files) : []);
  const draft = { tree: merge.tree, parents: [tip.commit], message, author };
  return {
    commit: merge.tree === tip.tree ? tip.commit : await commitOnto(repo, branch, draft, tip),
    tree: merge.tree,
  };
}
