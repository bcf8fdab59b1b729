import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../files/digest.ts";
import { isSecretFile } from "../secrets/secret-files.ts";
import { excluding, literal } from "./paths.ts";
import type { IndexEnv } from "./private-index.ts";
import type { Repo } from "./repo.ts";
import { git, gitFailure, items, tryGit } from "./run.ts";

/** An untracked file that is larger is data or a build product, and would stay in `.git` for weeks. */
export const LARGEST_UNTRACKED = 5 * 2 ** 20;

/** The index that snapshots are made from. It caches file stats, so unchanged files are not reread. */
export const snapshotIndex = (repo: Repo): string =>
  join(repo.gitDir, "rounds", `snapshot-index-${digest([repo.prefix, ...repo.leftOut].join("\0"))}`);

export const scopeOf = (repo: Repo): string[] => [literal(repo.prefix), ...excluding(repo.leftOut)];

/**
 * Updates the index from the working files, skipping untracked ones that are ignored, large or secret. A file that has
 * since become one of those keeps its last entry until `forgetIgnored`, so that it does not look deleted.
 */
export async function updateIndex(repo: Repo, env: IndexEnv, forgetIgnored = false): Promise<void> {
  const list = async (flags: string[], indexEnv?: IndexEnv): Promise<string[]> =>
    items(
      await git(repo.top, ["ls-files", "-z", "--exclude-standard", ...flags, "--", ...scopeOf(repo)], {
        env: indexEnv,
      }),
    );
  const isNew = !existsSync(env.GIT_INDEX_FILE);
  if (isNew) {
    // Seed it from the user's index, to keep tracked files that match an ignore pattern.
    const input = (await list(["--stage"])).map((entry) => `${entry}\0`).join("");
    await git(repo.top, input ? ["update-index", "-z", "--index-info"] : ["read-tree", "--empty"], { env, input });
  }
  // `-t` puts "? " before a new file and "C " before a modified one. Only a modified one can be ignored.
  const listIgnored = (): Promise<string[]> => list(["--cached", "--ignored"], env);
  const [tagged, stale] = await Promise.all([
    list(["-t", "--others", ...(isNew ? [] : ["--modified"])], env),
    forgetIgnored && !isNew ? listIgnored() : ([] as string[]),
  ]);
  const changed = tagged.map((entry) => entry.slice(2));
  const anyModified = tagged.some((entry) => !entry.startsWith("? "));
  const isIgnored = new Set(anyModified && !forgetIgnored ? await listIgnored() : stale);
  const suspects = changed.filter((file) => isIgnored.has(file) || isSecretFile(file) || isLarge(join(repo.top, file)));
  const tracked = new Set(suspects.length + stale.length > 0 ? await list(["--cached"]) : []);
  const forgotten = stale.filter((file) => !tracked.has(file));
  if (forgotten.length > 0)
    await git(repo.top, ["update-index", "--force-remove", "-z", "--stdin"], { env, input: forgotten.join("\0") });

  const skipped = new Set(suspects.filter((file) => !tracked.has(file)));
  if (!isNew && changed.every((file) => skipped.has(file))) return;
  const args = ["add", "--all", "--sparse", "--ignore-errors", "--pathspec-from-file=-", "--pathspec-file-nul"];
  const added = await tryGit(repo.top, args, { env, input: [...scopeOf(repo), ...excluding([...skipped])].join("\0") });
  // Exit code 1 means that git skipped something it cannot store, such as a nested repository without a commit.
  if (added.code !== 0 && added.code !== 1) throw gitFailure(repo.top, args, added);
}

export const isLarge = (path: string): boolean =>
  existsSync(path) && (lstatSync(path, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_UNTRACKED;
