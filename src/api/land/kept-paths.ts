// A `--keep` that matched nothing would let an undo take back the very file that the user meant to spare.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { isInside, realPathSoFar } from "../../system/files/folders.ts";
import type { Repo } from "../../system/git/repo.ts";
import { changedFiles, type Span } from "../../system/git/snapshot.ts";

/** A path as git knows it, if it was reached through a symbolic link. A link stands for itself and for its target. */
export const namesOf = (path: string): string[] => [
  join(realPathSoFar(dirname(path)), basename(path)),
  realPathSoFar(path),
];

/** Throws if the undo could not honour one of the paths to keep. `inFolder` is the task's change in the project's folder. */
export async function refuseUnkept(
  repo: Repo,
  id: string,
  keep: string[],
  { inFolder }: { inFolder: Span[] },
): Promise<void> {
  if (keep.length === 0) return;
  if (inFolder.length === 0)
    throw new Failure(
      `Nothing was undone: --keep spares files in the project's folder, and ${id}'s change is on a branch. Land it first, or undo all of it.`,
    );
  const changed = (await Promise.all(inFolder.map((span) => changedFiles(repo, span)))).flat();
  const isChanged = (path: string): boolean => changed.some((file) => isInside(path, join(repo.project, file)));
  const unknown = keep.find((path) => !existsSync(path) && !namesOf(path).some(isChanged));
  if (unknown)
    throw new Failure(
      `Nothing was undone: there is no ${unknown} to keep. See the task's files with: rounds task show ${id} --diff`,
    );
}
