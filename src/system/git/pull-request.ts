import { Failure } from "../../core/protocol/failure.ts";
import { heads } from "./branches.ts";
import type { Repo } from "./repo.ts";
import { git, outputOf, run, tryGit } from "./run.ts";

/** Pushes the branch and opens a draft pull request for it. Returns the address that `gh` gives. */
export async function openPullRequest(
  repo: Repo,
  { branch, title, body }: { branch: string; title: string; body: string },
): Promise<string> {
  // Check that gh is installed before pushing anything.
  await run("gh", repo.top, ["--version"]);
  const remote = await pushRemote(repo);
  await git(repo.top, ["push", "--set-upstream", "--", remote, `${heads(branch)}:${heads(branch)}`], { hooks: true });
  const args = ["pr", "create", "--draft", `--head=${branch}`, `--title=${title}`, "--body-file=-"];
  const created = await run("gh", repo.top, args, { input: body, env: { GH_PROMPT_DISABLED: "1" } });
  if (created.code === 0) return created.stdout.trim();
  throw new Failure(`${branch} is pushed to ${remote}, but gh could not open its pull request.\n${outputOf(created)}`);
}

export async function pushRemote(repo: Repo): Promise<string> {
  const chosen = (await tryGit(repo.top, ["config", "remote.pushDefault"])).stdout.trim();
  const remotes = (await git(repo.top, ["remote"])).split("\n").filter(Boolean);
  const remote = chosen || (remotes.length === 1 ? remotes[0] : remotes.find((name) => name === "origin"));
  if (remote) return remote;
  throw new Failure(
    `${repo.top}: there is no remote "origin" to push to. Add it with: git remote add origin <address>`,
  );
}
