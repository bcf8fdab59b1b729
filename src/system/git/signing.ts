// With commit.gpgSign, every commit that reaches the user's branch or a remote is signed with their key.
import { Failure } from "../../core/protocol/failure.ts";
import { gitConfig } from "./config.ts";
import type { Repo } from "./repo.ts";
import { git, outputOf, type RunOptions, tryGit } from "./run.ts";

/** Nobody is there to type a passphrase or touch a key. */
export type Attendance = { unattended?: boolean };

export class SigningFailed extends Failure {}

/** A signing agent may open a dialog of its own, which only a time limit ends. */
const UNATTENDED_MS = 20_000;
const NO_PROMPT = { GPG_TTY: undefined, DISPLAY: undefined, WAYLAND_DISPLAY: undefined };

export async function signsCommits(repo: Repo): Promise<boolean> {
  return /^(true|yes|on|1)$/i.test((await gitConfig(repo)).get("commit.gpgsign") ?? "");
}

/** `git commit-tree` with the user's signature. */
export async function commitSigned(
  repo: Repo,
  args: string[],
  { input, env, unattended }: Pick<RunOptions, "input" | "env"> & Attendance,
): Promise<string> {
  const how = unattended ? { env: { ...env, ...NO_PROMPT }, timeoutMs: UNATTENDED_MS } : { env, mayPrompt: true };
  const ran = await tryGit(repo.top, ["commit-tree", "-S", ...args], { input, ...how });
  if (ran.code === 0) return ran.stdout.trim();
  const said = outputOf(ran).replace(/^(fatal|error): /gm, "");
  const wayOut = unattended
    ? "A run asks for no passphrase. Unlock your key and run it again, or use rounds land, which can ask."
    : "Once `git commit` works here, land again.";
  throw new SigningFailed(
    `Nothing was changed: git could not sign the commit, which commit.gpgSign asks for.\n${said}\n${wayOut}`,
  );
}

/** A signed copy of a commit of the bot's, if the user signs and their key is unlocked. Otherwise the commit itself. */
export async function signedIfUnlocked(repo: Repo, commit: string): Promise<string> {
  if (repo.keyIsLocked || !(await signsCommits(repo))) return commit;
  const { tree, parents, input, env } = await readCommit(repo, commit);
  return commitSigned(repo, treeArguments(tree, parents), { input, env, unattended: true }).catch((error) => {
    if (!(error instanceof SigningFailed)) throw error;
    repo.keyIsLocked = true;
    return commit;
  });
}

export const treeArguments = (tree: string, parents: string[]): string[] => [
  tree,
  ...parents.flatMap((parent) => ["-p", parent]),
];

/** `input` and `env` make `git commit-tree` repeat its message, names and dates. */
export async function readCommit(repo: Repo, commit: string) {
  const raw = await git(repo.top, ["cat-file", "commit", commit]);
  const [header = "", ...paragraphs] = raw.split("\n\n");
  const values = (key: string): string[] =>
    header.split("\n").flatMap((line) => (line.startsWith(`${key} `) ? [line.slice(key.length + 1)] : []));
  const env: Record<string, string> = {};
  for (const role of ["author", "committer"]) {
    const [, NAME = "", EMAIL = "", date = ""] = /^(.*) <(.*)> (.*)$/.exec(values(role)[0] ?? "") ?? [];
    for (const [field, value] of Object.entries({ NAME, EMAIL, DATE: `@${date}` }))
      env[`GIT_${role.toUpperCase()}_${field}`] = value;
  }
  const [tree = ""] = values("tree");
  const input = `${paragraphs.join("\n\n")}\n`;
  return { tree, parents: values("parent"), isSigned: /^gpgsig/m.test(header), input, env };
}
