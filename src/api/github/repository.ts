import { pushRemote } from "../../system/git/pull-request.ts";
import type { Repo } from "../../system/git/repo.ts";
import { items, tryGit } from "../../system/git/run.ts";
import { GitHub, withRetries } from "./client.ts";
import type { GitHubRepo } from "./record.ts";
import { repositorySchema } from "./schemas.ts";

/** The repository that `gh` itself would use here, and the remotes that lead to it and to the user's fork. */
export async function findGitHubRepo(repo: Repo): Promise<GitHubRepo> {
  const remote = await pushRemote(repo);
  const listed = await tryGit(repo.top, ["config", "-z", "--get-regexp", String.raw`^remote\..*\.url$`]);
  const remotes = items(listed.stdout).map((entry) => {
    const [key = "", url = ""] = entry.split("\n");
    return { remote: key.slice("remote.".length, -".url".length), ...readAddress(url) };
  });
  const own = remotes.find((other) => other.remote === remote);
  const named = /^([^/]+)\/[^/]+\/[^/]+$/.exec(process.env.GH_REPO ?? "")?.[1];
  // A name without a dot, or such as github.com-work, is an alias in the user's SSH config.
  const isOwnServer = own?.host?.includes(".") && !own.host.includes("github.com");
  const host = named ?? (isOwnServer && !process.env.GH_HOST && !process.env.GH_REPO ? own?.host : undefined);
  const { full_name: name } = await withRetries(() =>
    new GitHub(repo.top, host).get("repos/{owner}/{repo}", repositorySchema),
  );
  const upstream = [own, ...remotes].find((other) => other?.name?.toLowerCase() === name.toLowerCase());
  const headOwner = ((upstream && own?.name) || name).split("/")[0] ?? "";
  return { host, name, remote, baseRemote: upstream?.remote ?? remote, headOwner };
}

/** From `https://host/owner/name.git`, `ssh://git@host:22/owner/name` or `git@host:owner/name`. */
export function readAddress(url: string): { host?: string; name?: string } {
  const [, host, name] =
    /^(?:\w+:\/\/)?(?:[^@/]+@)?([\w.-]+)(?::\d+\/|[:/])([^/]+\/[^/]+?)(?:\.git)?\/?$/.exec(url) ?? [];
  return { host, name };
}
