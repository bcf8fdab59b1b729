import { constants, existsSync } from "node:fs";
import { copyFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { changesBetween, inTheWay } from "./objects.ts";
import { literal } from "./paths.ts";
import { type IndexEnv, withIndexCopy } from "./private-index.ts";
import type { Repo } from "./repo.ts";
import { git } from "./run.ts";

export interface Move {
  from: string;
  to: string;
  /** The checkout's uncommitted files, from the top. */
  dirty: string[];
  /** The commit in which the goal took the user's uncommitted changes along. */
  taken?: string;
}

/** Moves the user's branch, index and files to a commit. Returns the files in the way, having changed nothing, if any. */
export async function moveCheckout(repo: Repo, { from, to, dirty, taken }: Move): Promise<string[]> {
  const index = join(repo.gitDir, "index");
  return withIndexLock(index, (install) =>
    withIndexCopy(repo, index, async (env) => {
      const { covered, ahead } = taken ? await sortTaken(repo, taken, to, dirty) : { covered: [], ahead: [] };
      const stage = async (env: IndexEnv) => {
        if (ahead.length > 0) await git(repo.top, ["reset", "--quiet", to, "--", ...ahead.map(literal)], { env });
        return treeWith(repo, covered, env);
      };
      const start = await withIndexCopy(repo, "", async (scratch) => {
        await git(repo.top, ["read-tree", from], { env: scratch });
        return stage(scratch);
      });
      const changes = await changesBetween(repo, start, to);
      const edited = changes.map(({ file }) => file).filter((file) => dirty.includes(file) && !covered.includes(file));
      const blocked = [...new Set([...edited, ...inTheWay(repo, changes)])];
      if (blocked.length > 0) return blocked;

      await stage(env);
      await git(repo.top, ["update-index", "-q", "--refresh"], { env });
      await git(repo.top, ["read-tree", "-m", "-u", start, to], { env });
      await git(repo.top, ["update-ref", "-m", "merge rounds: land goal", "HEAD", to, from]).catch(async (error) => {
        await git(repo.top, ["read-tree", "-m", "-u", to, start], { env });
        throw error;
      });
      await install(env.GIT_INDEX_FILE);
      return [];
    }),
  );
}

/** Of the uncommitted files that the goal took along: those the user left alone, and those only the user changed since. */
async function sortTaken(repo: Repo, taken: string, to: string, dirty: string[]) {
  const files = (await changesBetween(repo, `${taken}^`, taken))
    .map(({ file }) => file)
    .filter((file) => dirty.includes(file));
  const now = await withIndexCopy(repo, "", async (env) => {
    await git(repo.top, ["read-tree", taken], { env });
    return treeWith(repo, files, env);
  });
  const touched = (await changesBetween(repo, taken, now)).map(({ file }) => file);
  const landing = (await changesBetween(repo, taken, to)).map(({ file }) => file);
  return {
    covered: files.filter((file) => !touched.includes(file)),
    ahead: touched.filter((file) => !landing.includes(file)),
  };
}

/** Stages the files as they are on disk. */
async function treeWith(repo: Repo, files: string[], env: IndexEnv): Promise<string> {
  await git(repo.top, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], {
    env,
    input: files.join("\0"),
  });
  return git(repo.top, ["write-tree"], { env });
}

async function withIndexLock<T>(
  index: string,
  work: (install: (file: string) => Promise<void>) => Promise<T>,
): Promise<T> {
  const lock = `${index}.lock`;
  await copyFile(index, lock, constants.COPYFILE_EXCL).catch((error) => {
    if (!existsSync(lock)) throw error;
    throw new Failure(
      `${lock}: another git command is using this checkout. Let it finish, or delete this file if none is.`,
    );
  });
  try {
    return await work((file) => rename(file, index));
  } finally {
    await rm(lock, { force: true });
  }
}
