import { existsSync } from "node:fs";
import { join } from "node:path";
import { changesBetween } from "../../system/git/objects.ts";
import { literal } from "../../system/git/paths.ts";
import { intactWorktree, worktreeTop } from "../../system/git/places.ts";
import { withIndexCopy } from "../../system/git/private-index.ts";
import type { Repo } from "../../system/git/repo.ts";
import { git, tryGit } from "../../system/git/run.ts";
import { queued } from "../../system/queued.ts";
import { jobRef } from "../git-remote.ts";
import type { Link } from "./link.ts";

const COMMIT_HOOKS = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"];

/**
 * Puts the files that a worker pushed into the agent's worktree, as if the agent had edited them there. The commit is
 * then made here, so no history of the worker's reaches a branch. False if the job's ref does not hold that commit.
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
  const tree = await without(repo, top, commit, [...repo.leftOut, ...record.copied]);
  return queued(top, async () => (await tryGit(top, ["read-tree", "-u", "--reset", tree])).code === 0);
}

/** The commit's files, less its changes to these paths, to what is below them and to the folders above them. */
async function without(repo: Repo, top: string, commit: string, paths: string[]): Promise<string> {
  const asFolder = (path: string): string => path.toLowerCase().replace(/\/?$/, "/");
  const overlap = (a: string, b: string): boolean => a.startsWith(b) || b.startsWith(a);
  const before = await git(top, ["rev-parse", "HEAD"]);
  const barred = (await changesBetween(repo, before, commit))
    .map(({ file }) => file)
    .filter((file) => paths.some((path) => overlap(asFolder(path), asFolder(file))));
  if (barred.length === 0) return commit;
  return withIndexCopy(repo, "", async (env) => {
    await git(top, ["read-tree", commit], { env });
    const input = barred.map(literal).join("\0");
    await git(top, ["reset", "--quiet", before, "--pathspec-from-file=-", "--pathspec-file-nul"], { env, input });
    return git(top, ["write-tree"], { env });
  });
}

/** The user's hooks are on this machine, and run here. A `core.hooksPath` may name a folder that `setup` makes. */
export async function hasCommitHooks({ top, commonDir }: Repo): Promise<boolean> {
  if (COMMIT_HOOKS.some((hook) => existsSync(join(commonDir, "hooks", hook)))) return true;
  return (await tryGit(top, ["config", "core.hooksPath"], { hooks: true })).code === 0;
}
