// Commits that go on the user's own branches are made as their git would make them: with their identity, their
// signature and their commit-msg hook. The bot's commits on its own branches have none of these.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { replaceFile } from "../files/files.ts";
import { commitMessage, identity } from "./objects.ts";
import type { Repo } from "./repo.ts";
import { outputOf, run, tryGit } from "./run.ts";

export interface UserSettings {
  /** `commit.gpgSign`. */
  signs: boolean;
  /** False with `merge.ff=false`. */
  fastForwards: boolean;
}

export async function userSettings(repo: Repo): Promise<UserSettings> {
  const args = ["config", "--type=bool-or-str", "--get-regexp", "^(commit\\.gpgsign|merge\\.ff)$"];
  const lines = (await run("git", repo.top, args)).stdout.split("\n");
  // The last value of a key wins.
  const values = Object.fromEntries(lines.map((line) => line.split(" ")));
  return { signs: values["commit.gpgsign"] === "true", fastForwards: values["merge.ff"] !== "false" };
}

/** A fallback identity, for when git has none configured. Otherwise git uses the user's own. */
export async function userIdentity(repo: Repo): Promise<Record<string, string>> {
  const found = await identity(repo);
  return found.GIT_COMMITTER_EMAIL?.endsWith("@rounds.invalid") ? found : {};
}

export interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
}

/** Makes the commit on no branch. Throws a `Failure` if the hook or the signing refuses. */
export async function commitAsUser(repo: Repo, { tree, parents, message }: NewCommit): Promise<string> {
  const [{ signs }, env, input] = await Promise.all([
    userSettings(repo),
    userIdentity(repo),
    hookedMessage(repo, message),
  ]);
  const args = ["commit-tree", ...(signs ? ["-S"] : []), tree, ...parents.flatMap((parent) => ["-p", parent])];
  const ran = await tryGit(repo.top, args, { input, env, mayPrompt: signs });
  if (ran.code === 0) return ran.stdout.trim();
  throw new Failure(
    `Nothing was changed: git could not ${signs ? "sign the commit, which commit.gpgSign asks for" : "make the commit"}.\n${outputOf(ran)}\nOnce \`git commit\` works here, land again.`,
  );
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
