// An agent may copy a value from the project's env files into its work. It must never be committed, since a branch can
// be pushed.
import { isUtf8 } from "node:buffer";
import { lstatSync } from "node:fs";
import { join, relative } from "node:path";
import { replaceFile } from "../files/files.ts";
import { readIn } from "../files/untrusted.ts";
import { projectVariables } from "../secrets/redact.ts";
import { secretsIn } from "../secrets/secret-values.ts";
import type { Repo } from "./repo.ts";
import { git, items, tryGit } from "./run.ts";

export interface Leak {
  secret: string;
  /** Such as `STRIPE_KEY of .env`. */
  source: string;
}

const PLACEHOLDER = "[redacted secret: ";

const projectSecrets = (repo: Repo): Leak[] =>
  projectVariables().flatMap(({ file, name, value }) =>
    secretsIn(name, value, true).map((secret) => ({ secret, source: `${name} of ${relative(repo.project, file)}` })),
  );

/** The project's secrets in a text. Values already in `tree`, such as a development default, do not count. */
export async function leaksIn(repo: Repo, text: string, tree: string, secrets = projectSecrets(repo)): Promise<Leak[]> {
  const leaks: Leak[] = [];
  for (const leak of secrets.filter(({ secret }) => text.includes(secret))) {
    const known = await tryGit(repo.top, ["grep", "-q", "-F", "-f", "-", tree, "--"], {
      input: leak.secret.split("\n")[1] ?? leak.secret,
    });
    if (known.code !== 0) leaks.push(leak);
  }
  return leaks;
}

/** Puts a placeholder for each secret in these files of a worktree, whose commit has `tree`. */
export async function maskLeaks(repo: Repo, top: string, files: string[], tree: string): Promise<void> {
  const secrets = projectSecrets(repo);
  for (const file of secrets.length > 0 ? files : []) {
    const bytes = readIn(top, file);
    if (!bytes || !secrets.some(({ secret }) => bytes.includes(secret))) continue;
    const encoding = isUtf8(bytes) ? "utf8" : "latin1";
    const text = bytes.toString(encoding);
    const leaks = await leaksIn(repo, text, tree, secrets);
    const masked = leaks.reduce(
      (all, { secret, source }) => all.replaceAll(secret, () => `${PLACEHOLDER}${source}]`),
      text,
    );
    if (masked !== text)
      replaceFile(join(top, file), Buffer.from(masked, encoding), { mode: lstatSync(join(top, file)).mode });
  }
}

/** The files of `tree` with a placeholder that none of the parents has. */
export async function withPlaceholders(repo: Repo, parents: string[], tree: string): Promise<string[]> {
  if (projectSecrets(repo).length === 0) return [];
  const flags = ["-r", "--name-only", "-z", "--diff-filter=AM", `-S${PLACEHOLDER}`];
  const since = async (parent: string) => items(await git(repo.top, ["diff-tree", ...flags, parent, tree, "--"]));
  const [first = [], ...rest] = await Promise.all(parents.map(since));
  return first.filter((file) => rest.every((files) => files.includes(file)));
}
