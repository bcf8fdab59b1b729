import { Failure } from "../../core/protocol/failure.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { heads } from "../../system/git/branches.ts";
import { isAncestor, type Repo, resolveRef } from "../../system/git/repo.ts";
import { git, items, outputOf, type Ran, tryGit } from "../../system/git/run.ts";
import { Unavailable } from "./client.ts";
import type { PullRecord } from "./record.ts";

const CI_FILES = [".github/workflows", ".github/actions"];
const NETWORK =
  /could not resolve|timed out|connection (?:refused|reset|closed)|failed to connect|hung up|early EOF|error: 5\d\d|HTTP 5\d\d|Stopped after|fetch first/i;
const TIMEOUT_MS = 5 * 60_000;

export const localBranch = ({ goal }: Pick<PullRecord, "goal">): string => `rounds/${goal}`;

/** The remote's branches that match, each with its commit. */
export async function remoteBranches(repo: Repo, remote: string, pattern: string): Promise<Map<string, string>> {
  const ran = await tryGit(repo.top, ["ls-remote", "--", remote, heads(pattern)], { timeoutMs: TIMEOUT_MS });
  if (ran.code !== 0) throw remoteFailure(`${remote} cannot be read`, ran);
  const lines = [...ran.stdout.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)];
  return new Map(lines.map(([, commit = "", branch = ""]) => [branch, commit]));
}

/** A remote branch's commit, fetched if it is new here. None of the user's refs moves. */
export async function fetchBranch(repo: Repo, remote: string, branch: string): Promise<string | undefined> {
  const commit = (await remoteBranches(repo, remote, branch)).get(branch);
  if (!commit || (await resolveRef(repo, commit))) return commit;
  const args = ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--refmap=", "--", remote, heads(branch)];
  const ran = await tryGit(repo.top, args, { timeoutMs: TIMEOUT_MS });
  if (ran.code !== 0) throw remoteFailure(`${branch} cannot be fetched from ${remote}`, ran);
  return commit;
}

/** The tip of the pull request's branch, if someone else has pushed to it. */
export async function othersCommits(repo: Repo, record: PullRecord): Promise<string[]> {
  const commit = await fetchBranch(repo, record.repo.remote, record.head);
  return commit && !(await isAncestor(repo, commit, heads(localBranch(record)))) ? [commit] : [];
}

/** The CI files that `tip` has in a form that is in none of the commits which GitHub has already. */
export async function changedWorkflows(repo: Repo, tip: string, published: string[]): Promise<string[]> {
  const differing = await Promise.all(
    published.map(async (commit) =>
      items(await git(repo.top, ["diff-tree", "-r", "-z", "--name-only", commit, tip, "--", ...CI_FILES])),
    ),
  );
  return (differing[0] ?? []).filter((file) => differing.every((files) => files.includes(file)));
}

/** Never forces, so git itself refuses to overwrite someone else's commits. */
export async function push(repo: Repo, { repo: { remote }, head }: PullRecord, tip: string): Promise<void> {
  const ran = await tryGit(repo.top, ["push", "--no-follow-tags", "--", remote, `${tip}:${heads(head)}`], {
    hooks: true,
  });
  if (ran.code !== 0) throw remoteFailure(`${head} could not be pushed to ${remote}`, ran);
}

function remoteFailure(what: string, ran: Ran): Failure {
  const message = `${what}: ${oneLine(outputOf(ran).slice(-600))}`;
  return NETWORK.test(ran.stderr) ? new Unavailable(message) : new Failure(message);
}
