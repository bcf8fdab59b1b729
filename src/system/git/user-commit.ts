// Commits that go on the user's own branches are made as their git would make them: with their identity, their
// signature and their commit-msg hook.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { replaceFile } from "../files/files.ts";
import { gitConfig } from "./config.ts";
import { commitMessage, identity } from "./objects.ts";
import type { Repo } from "./repo.ts";
import { git, outputOf, tryGit } from "./run.ts";
import { type Attendance, commitSigned, signsCommits, treeArguments } from "./signing.ts";

/** False with `merge.ff=false`. */
export const fastForwards = async (repo: Repo): Promise<boolean> =>
  !/^(false|no|off|0)$/i.test((await gitConfig(repo)).get("merge.ff") ?? "");

/** A fallback identity, for when git has none configured. Otherwise git uses the user's own. */
export async function userIdentity(repo: Repo): Promise<Record<string, string>> {
  const found = await identity(repo);
  return found.GIT_COMMITTER_EMAIL?.endsWith("@rounds.invalid") ? found : {};
}

export interface NewCommit extends Attendance {
  tree: string;
  parents: string[];
  message: string;
}

/** Makes the commit on no branch. Throws a `Failure` if the hook or the signing refuses. */
export async function commitAsUser(repo: Repo, { tree, parents, message, unattended }: NewCommit): Promise<string> {
  const [signs, env, input] = await Promise.all([signsCommits(repo), userIdentity(repo), hookedMessage(repo, message)]);
  const args = treeArguments(tree, parents);
  return signs
    ? commitSigned(repo, args, { input, env, unattended })
    : git(repo.top, ["commit-tree", ...args], { input, env });
}

async function hookedMessage(repo: Repo, message: string): Promise<string> {
  const file = join(repo.gitDir, "rounds", `message-${process.pid}`);
  replaceFile(file, commitMessage(message));
  try {
    const ran = await tryGit(repo.top, ["hook", "run", "--ignore-missing", "commit-msg", "--", file], { hooks: true });
    if (ran.code === 0) return readFileSync(file, "utf8");
    throw new Failure(
      `Nothing was changed: your commit-msg hook refused "${message.split("\n")[0]}".\n${outputOf(ran)}\nGive another message with: rounds land --message "…"`,
    );
  } finally {
    rmSync(file, { force: true });
  }
}
