import { putFiles } from "../../system/git/folder/changes.ts";
import { folderAt } from "../../system/git/folder/folder-git.ts";
import { changesBetween } from "../../system/git/objects.ts";
import { literal } from "../../system/git/paths.ts";
import { intactWorktree, worktreeTop } from "../../system/git/places.ts";
import { withIndexCopy } from "../../system/git/private-index.ts";
import type { Repo } from "../../system/git/repo.ts";
import { git } from "../../system/git/run.ts";
import { queued } from "../../system/queued.ts";
import { jobRef } from "../git-remote.ts";
import type { Link } from "./link.ts";

/**
 * Transfers a worker's files back: puts what it pushed into the agent's worktree as uncommitted edits. They are
 * committed here, so no history of the worker's reaches a branch. False if the job's ref does not hold that commit.
 */
export async function takeWork(
  { repo, remote, source, outages }: Link,
  { job, commit, cwd }: { job: string; commit: string; cwd: string },
  signal: AbortSignal,
): Promise<boolean> {
  const ref = jobRef(source, job, "out");
  const fetched = await outages.withRemote(() => remote.fetch(ref, ref, { distrust: true }), signal);
  await git(repo.top, ["update-ref", "-d", ref]);
  const top = worktreeTop(cwd);
  const record = top && intactWorktree(top);
  if (fetched !== commit || !top || !record) return false;
  const tree = await without(repo, record.head.commit, commit, [...repo.leftOut, ...record.copied]);
  return queued(top, () => putFiles(folderAt(repo, top), tree));
}

/** The commit's files, less its changes to these paths, to what is below them and to the folders above them. */
async function without(repo: Repo, before: string, commit: string, paths: string[]): Promise<string> {
  const asFolder = (path: string): string => path.toLowerCase().replace(/\/?$/, "/");
  const overlap = (a: string, b: string): boolean => a.startsWith(b) || b.startsWith(a);
  const barred = (await changesBetween(repo, before, commit))
    .map(({ file }) => file)
    .filter((file) => paths.some((path) => overlap(asFolder(path), asFolder(file))));
  if (barred.length === 0) return commit;
  return withIndexCopy(repo, "", async (env) => {
    await git(repo.top, ["read-tree", commit], { env });
    const input = barred.map(literal).join("\0");
    await git(repo.top, ["reset", "--quiet", before, "--pathspec-from-file=-", "--pathspec-file-nul"], { env, input });
    return git(repo.top, ["write-tree"], { env });
  });
}
