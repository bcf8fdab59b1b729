import { heads, ownRecord, recordBranch } from "./branches.ts";
import { advanceGoal } from "./land-task.ts";
import { refuseLeaks } from "./leaks.ts";
import { commitTree, mergeCommits, mergeTrees } from "./objects.ts";
import { withIndexCopy } from "./private-index.ts";
import { isAncestor, type Repo, resolveRefs } from "./repo.ts";
import { git } from "./run.ts";

const MESSAGE = "Take along work from the project's folder";

/**
 * Brings a goal's branch up to date with these files (named from the top) as they are in the user's checkout, committed
 * or not. They become part of the commit that the goal began at, so they are not its change, and do not block its landing.
 * If they conflict with the goal's work, that commit is returned for a task to merge.
 */
export async function carryFiles(repo: Repo, goal: string, files: string[]): Promise<string | undefined> {
  const record = ownRecord(repo, goal);
  if (!record?.base || files.length === 0) return undefined;
  const { base, tookChanges } = record;
  const [tip, head, began] = await resolveRefs(repo, [heads(goal), "HEAD", tookChanges ? `${base}^` : base]);
  if (!tip || !head) return undefined;
  const onBase = await treeWithFiles(repo, base, files);
  if (onBase === (await treeOf(repo, base))) return undefined;
  await refuseLeaks(repo, files, head);

  const moved = head !== began;
  const tree = moved ? await treeWithFiles(repo, head, files) : onBase;
  const commit = tree === (await treeOf(repo, head)) ? head : await commitTree(repo, tree, [head], MESSAGE);
  let next: string | undefined = commit;
  if (tip !== base && !(await isAncestor(repo, tip, commit))) {
    const merge = moved
      ? await mergeCommits(repo, tip, commit)
      : await mergeTrees(repo, await treeOf(repo, base), await treeOf(repo, tip), tree);
    next = merge.kind === "clean" ? await commitTree(repo, merge.tree, [tip, commit], MESSAGE) : undefined;
  }
  if (next && !(await advanceGoal(repo, goal, { commit: next, base: tip }))) return carryFiles(repo, goal, files);
  recordBranch(repo, goal, { ...record, base: commit, began: head, tookChanges: commit !== head });
  return next ? undefined : commit;
}

const treeOf = (repo: Repo, commit: string): Promise<string> => git(repo.top, ["rev-parse", `${commit}^{tree}`]);

const treeWithFiles = (repo: Repo, commit: string, files: string[]): Promise<string> =>
  withIndexCopy(repo, "", async (env) => {
    await git(repo.top, ["read-tree", commit], { env });
    const input = files.join("\0");
    await git(repo.top, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { env, input });
    return git(repo.top, ["write-tree"], { env });
  });
