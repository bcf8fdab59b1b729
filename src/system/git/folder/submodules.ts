import { existsSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../files/digest.ts";
import { makeFolderIn, statsIn } from "../../files/untrusted.ts";
import { fingerprint } from "../fingerprint.ts";
import type { Submodule, WorktreeRecord } from "../places.ts";
import { tryGit } from "../run.ts";
import { changedPaths, checkOutFiles, scan } from "./changes.ts";
import { type Folder, gitIn } from "./folder-git.ts";
import { writePrivateRepository } from "./private-repository.ts";

/** The submodules in the output of `ls-files --stage -z`, each with its commit. */
export const submodulesIn = (listing: string): [path: string, commit: string][] =>
  [...listing.matchAll(/(?:^|\0)160000 (\w+) \d\t([^\0]+)/g)].map(([, commit = "", path = ""]) => [path, commit]);

/**
 * Checks out each submodule that the user has, and those inside it, from the user's own copy: no network is needed.
 * One that they have not initialised, or whose commit they lack, stays empty.
 */
export async function checkOutSubmodules(
  checkout: string,
  top: string,
  wanted: [path: string, commit: string][],
): Promise<Record<string, Submodule>> {
  const submodules: Record<string, Submodule> = {};
  for (const [path, commit] of wanted) {
    // It is outside a sparse checkout.
    if (!statsIn(top, path)) continue;
    makeFolderIn(top, path);
    const gitDir = await usersCopy(join(checkout, path), commit);
    submodules[path] = gitDir ? { commit, gitDir } : { commit, fingerprint: await fingerprintOf(top, path) };
    if (!gitDir) continue;
    const folder = submoduleFolder(checkout, top, path, gitDir);
    await checkOutFiles(folder, commit);
    await writePrivateRepository(folder, { commit, refs: new Map() });
    const inner = submodulesIn(await gitIn(folder, ["ls-files", "--stage", "-z"]));
    const below = inner.map(([name, commit]): [string, string] => [join(path, name), commit]);
    Object.assign(submodules, await checkOutSubmodules(checkout, top, below));
  }
  return submodules;
}

export async function changedSubmodules(
  top: string,
  { checkout = "", submodules = {} }: WorktreeRecord,
): Promise<string[]> {
  const changed: string[] = [];
  for (const [path, { gitDir, fingerprint }] of Object.entries(submodules)) {
    const stats = statsIn(top, path);
    // Removing a submodule is a change to the project itself, which a commit can hold.
    if (!stats) continue;
    if (!stats.isDirectory()) changed.push(path);
    else if (
      gitDir
        ? await hasEdits(submoduleFolder(checkout, top, path, gitDir), top)
        : fingerprint !== (await fingerprintOf(top, path))
    )
      changed.push(path);
  }
  return changed;
}

/**
 * Records the contents of submodules that the bot left empty as not being work, since `setup` may have fetched them.
 */
export async function acceptFetched(
  top: string,
  { submodules = {}, held = [] }: WorktreeRecord,
): Promise<Record<string, Submodule>> {
  const now = { ...submodules };
  for (const [path, submodule] of Object.entries(submodules))
    if (!submodule.gitDir && !held.includes(path))
      now[path] = { ...submodule, fingerprint: await fingerprintOf(top, path) };
  return now;
}

async function hasEdits(folder: Folder, top: string): Promise<boolean> {
  const changes = await scan(folder, `${top}.ignore`);
  return changedPaths(changes).length + changes.nested.length > 0;
}

async function usersCopy(folder: string, commit: string): Promise<string | undefined> {
  if (!existsSync(join(folder, ".git"))) return undefined;
  const { code, stdout } = await tryGit(folder, [
    "rev-parse",
    "--absolute-git-dir",
    "--verify",
    "-q",
    `${commit}^{tree}`,
  ]);
  return code === 0 ? stdout.split("\n")[0] : undefined;
}

const submoduleFolder = (checkout: string, top: string, path: string, gitDir: string): Folder => ({
  source: { top: join(checkout, path), gitDir, commonDir: gitDir },
  top: join(top, path),
  index: `${top}.index-${digest(path)}`,
});

const fingerprintOf = (top: string, path: string): Promise<string> => fingerprint(join(top, path), ".git");
