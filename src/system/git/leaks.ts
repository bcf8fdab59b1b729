// Work may hold a value from the project's env files, an env file of its own, or a key of a well-known shape. That must
// never be committed, since a branch can be pushed.
import { isUtf8 } from "node:buffer";
import { lstatSync } from "node:fs";
import { join, relative } from "node:path";
import { replaceFile } from "../files/files.ts";
import { readIn, statsIn } from "../files/untrusted.ts";
import { generatedSecrets } from "../secrets/env-files.ts";
import { keysIn } from "../secrets/key-shapes.ts";
import { projectVariables } from "../secrets/redact.ts";
import { secretsIn, spellings } from "../secrets/secret-values.ts";
import { PATCH } from "./objects.ts";
import { fromProject } from "./paths.ts";
import type { Repo } from "./repo.ts";
import { GitFailed, git, items, tryGit } from "./run.ts";

export interface Leak {
  /** From the top. */
  file: string;
  secret: string;
  /** Such as `STRIPE_KEY of .env`. */
  source: string;
}

const PLACEHOLDER = "[redacted secret: ";
/** The longest string that Node can make is a little larger. */
const LARGEST_FILE = 500 * 2 ** 20;

export const describeLeaks = (repo: Repo, leaks: Leak[]): string[] => [
  ...new Set(leaks.map(({ file, source }) => `${fromProject(repo, [file])[0]}: ${source}`)),
];

/** The secrets in the lines that one tree adds to another. */
export async function leaksBetween(repo: Repo, from: string, to: string): Promise<Leak[]> {
  const patch = await git(repo.top, [...PATCH, "--text", "--unified=0", from, to, "--"]);
  const find = finder(repo);
  const found = patch.split(/^diff --git /m).flatMap((part) => {
    const [header = "", ...added] = part.split("\n").filter((line) => line.startsWith("+"));
    return find(header.replace(/^\+\+\+ "?b\/|"?\t?$/g, ""), added.map((line) => line.slice(1)).join("\n"));
  });
  return notIn(repo, from, found);
}

/** Throws if the user's uncommitted files, which a goal is about to take along, add a secret to `head`. */
export async function refuseLeaks(repo: Repo, files: string[], head: string): Promise<void> {
  const find = finder(repo);
  const found = files.flatMap((file) => find(file, textOf(repo.top, file).text));
  const leaks = await notIn(repo, head, found);
  if (leaks.length === 0) return;
  throw new GitFailed(
    `Uncommitted files were to be taken along to a branch, and hold a secret (${describeLeaks(repo, leaks).join("; ")}). Take it out, have git ignore the file, or commit it yourself if it is public.`,
  );
}

/**
 * Puts a placeholder for each secret in these files of a worktree, whose commit has `tree`. True if any of them then
 * has a placeholder.
 */
export async function maskLeaks(repo: Repo, top: string, files: string[], tree: string): Promise<boolean> {
  const find = finder(repo);
  let maskedEarlier = false;
  const found = files.flatMap((file) => {
    const { text } = textOf(top, file);
    maskedEarlier ||= text.includes(PLACEHOLDER);
    return find(file, text);
  });
  const leaks = await notIn(repo, tree, found);
  for (const file of new Set(leaks.map((leak) => leak.file))) {
    const { text, encoding } = textOf(top, file);
    const masked = leaks
      .filter((leak) => leak.file === file)
      .reduce((all, { secret, source }) => all.replaceAll(secret, () => `${PLACEHOLDER}${source}]`), text);
    replaceFile(join(top, file), Buffer.from(masked, encoding), { mode: lstatSync(join(top, file)).mode });
  }
  return maskedEarlier || leaks.length > 0;
}

/** The files of `tree` with a placeholder that none of the parents has. */
export async function withPlaceholders(repo: Repo, parents: string[], tree: string): Promise<string[]> {
  const flags = ["-r", "-M", "--name-only", "-z", "--diff-filter=AMR", `-S${PLACEHOLDER}`];
  const since = async (parent: string) => items(await git(repo.top, ["diff-tree", ...flags, parent, tree, "--"]));
  const [first = [], ...rest] = await Promise.all(parents.map(since));
  return first.filter((file) => rest.every((files) => files.includes(file)));
}

/** Reads the env files once, and gives the function that finds the secrets in one file's text. */
function finder(repo: Repo): (file: string, text: string) => Leak[] {
  const values = projectVariables().flatMap(({ file, name, value }) =>
    secretsIn(name, value, true)
      .flatMap(spellings)
      .map((secret) => ({ secret, source: `${name} of ${relative(repo.project, file)}` })),
  );
  return (file, text) => {
    const generated = generatedSecrets(file, text).map(({ name, secret }) => ({
      secret,
      source: `${name} of ${fromProject(repo, [file])[0]}`,
    }));
    const ofEnvFiles = [...values.filter(({ secret }) => text.includes(secret)), ...generated];
    const keys = keysIn(file, text)
      .filter((key) => !ofEnvFiles.some(({ secret }) => secret.includes(key)))
      .map((secret) => ({
        secret,
        source: secret.startsWith("-") ? "a private key" : `a key that begins with ${secret.slice(0, 4)}`,
      }));
    return [...ofEnvFiles, ...keys].map((leak) => ({ file, ...leak }));
  };
}

/** What `tree` already holds, such as a development default or an old fixture, is the project's choice. */
async function notIn(repo: Repo, tree: string, leaks: Leak[]): Promise<Leak[]> {
  if (leaks.length === 0) return [];
  const input = leaks.map(({ secret }) => distinctiveLine(secret)).join("\n");
  const { stdout } = await tryGit(repo.top, ["grep", "--text", "-h", "-o", "-F", "-f", "-", tree, "--"], { input });
  return leaks.filter(({ secret }) => !stdout.includes(distinctiveLine(secret)));
}

/** The line of a secret to search for with `git grep`. It is the middle one, as all private keys of a type start alike. */
function distinctiveLine(secret: string): string {
  const lines = secret.split(/\s*(?:\n|\\[rn])\s*/).filter(Boolean);
  return lines[Math.floor(lines.length / 2)] ?? secret;
}

function textOf(top: string, file: string): { text: string; encoding: BufferEncoding } {
  const bytes = ((statsIn(top, file)?.size ?? 0) <= LARGEST_FILE && readIn(top, file)) || Buffer.alloc(0);
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  return { text: bytes.toString(encoding), encoding };
}
