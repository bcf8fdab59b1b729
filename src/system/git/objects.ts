import { Failure } from "../../core/protocol/failure.ts";
import type { Repo } from "./repo.ts";
import { git, gitFailure, items, tryGit } from "./run.ts";

/** The tree of a conflict has the markers in its files. */
export type Merge = { kind: "clean"; tree: string } | { kind: "conflict"; tree: string; files: string[] };

export interface Change {
  file: string;
  how: "added" | "deleted" | "modified";
}

export const PATCH = ["diff-tree", "-r", "-p", "-M"];

const BOT = { name: "rounds", email: "rounds@rounds.invalid" };

/**
 * The environment for making a commit: by `author` (an agent) or the user, with a fallback identity if git knows no
 * user.
 */
export async function identity(repo: Repo, author?: string): Promise<Record<string, string>> {
  repo.user ??= findUser(repo);
  const user = await repo.user;
  return {
    GIT_COMMITTER_NAME: user.name,
    GIT_COMMITTER_EMAIL: user.email,
    GIT_AUTHOR_NAME: author ?? user.name,
    GIT_AUTHOR_EMAIL: author ? `${author}@rounds.invalid` : user.email,
  };
}

export async function commitTree(
  repo: Repo,
  tree: string,
  parents: string[],
  message: string,
  author?: string,
): Promise<string> {
  const args = ["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])];
  return git(repo.top, args, { input: commitMessage(message), env: await identity(repo, author) });
}

export function commitMessage(text: string): string {
  return `${text.replaceAll("\0", "").trim() || "Save work"}\n`;
}

/** Merges two commits in the object store alone. Conflicting files are named from the top. */
export async function mergeCommits(repo: Repo, ours: string, theirs: string): Promise<Merge> {
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
  const ran = await tryGit(repo.top, args);
  const [tree, ...files] = items(ran.stdout);
  if (tree && ran.code === 0) return { kind: "clean", tree };
  if (tree && ran.code === 1) return { kind: "conflict", tree, files };
  if (ran.code !== 129) throw gitFailure(repo.top, args, ran);
  throw new Failure(`Merging needs git 2.38 or later, and this is ${await git(repo.top, ["version"])}. Upgrade git.`);
}

/** Applies the change from `base` to `theirs` onto `ours`. All three are trees. */
export async function mergeTrees(repo: Repo, base: string, ours: string, theirs: string): Promise<Merge> {
  if (base === ours) return { kind: "clean", tree: theirs };
  if (theirs === base || theirs === ours) return { kind: "clean", tree: ours };
  // Before git 2.40, merge-tree takes its base from history alone.
  const root = await commitTree(repo, base, [], "base");
  const sides = await Promise.all([commitTree(repo, ours, [root], "ours"), commitTree(repo, theirs, [root], "theirs")]);
  return mergeCommits(repo, ...sides);
}

export async function changesBetween(repo: Repo, from: string, to: string): Promise<Change[]> {
  if (from === to) return [];
  const output = await git(repo.top, ["diff-tree", "-r", "-z", "--name-status", from, to, "--"]);
  return [...output.matchAll(/(.)\0([^\0]+)\0/g)].map(([, letter, file = ""]) => ({
    file,
    how: letter === "A" ? "added" : letter === "D" ? "deleted" : "modified",
  }));
}

/** The mode and object that `to` has for each file that differs. */
export const entriesBetween = async (repo: Repo, from: string, to: string): Promise<Map<string, string>> =>
  new Map(entriesIn(await git(repo.top, ["diff-tree", "-r", "-z", from, to, "--"])));

/** The file and its new mode and object, for each change in git's raw format. Mode 0 stands for a deleted file. */
export function entriesIn(raw: string): [file: string, entry: string][] {
  const changes = [...raw.matchAll(/:\d+ (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g)];
  return changes.map(([, mode, object, file = ""]) => [file, `${mode} ${object}`]);
}

/** Every file of a tree, from its top. */
export const filesOf = async (repo: Repo, tree: string): Promise<string[]> =>
  items(await git(repo.top, ["ls-tree", "-r", "-z", "--name-only", tree]));

export const filesBetween = async (repo: Repo, from: string, to: string): Promise<string[]> =>
  (await changesBetween(repo, from, to)).map(({ file }) => file);

async function findUser(repo: Repo): Promise<typeof BOT> {
  const { stdout } = await tryGit(repo.top, ["-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT"]);
  const [, name, email] = /^(.+) <(.+)>/.exec(stdout) ?? [];
  return name && email ? { name, email } : BOT;
}
