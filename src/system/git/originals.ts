// Git does not take back a checkout that fails halfway, as on a full disk, in a read-only folder or when a filter such
// as Git LFS fails. Hard links to the files as they were can be put back without disk space or filters.
import { cpSync, linkSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { ifPossible } from "../files/files.ts";
import { makeFolderIn, statsIn } from "../files/untrusted.ts";
import type { Repo } from "./repo.ts";

/** Runs `work`, whose `putBack` restores those of the files that have changed since, and returns them. */
export async function withOriginals<T>(
  { top, gitDir }: Repo,
  files: string[],
  work: (putBack: () => string[]) => Promise<T>,
): Promise<T> {
  const folder = join(gitDir, "rounds", `originals-${process.pid}`);
  const fileStats = (file: string): Stats | undefined => {
    const stats = ifPossible(() => statsIn(top, file));
    return stats?.isDirectory() ? undefined : stats;
  };
  const originals = files.map((file, n) => ({ file, copy: join(folder, `${n}`), stats: fileStats(file) }));
  const putBack = (): string[] => {
    const changed = originals.filter(({ file, stats }) => stampOf(fileStats(file)) !== stampOf(stats));
    // New files go first, as one may be where a folder was.
    for (const { file, stats } of changed) if (!stats) remove(top, file);
    for (const { file, copy, stats } of changed) {
      if (!stats) continue;
      makeFolderIn(top, dirname(file));
      linkOrCopy(renameSync, copy, join(top, file));
    }
    return changed.map(({ file }) => file);
  };
  try {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    // On macOS, a hard link to a symbolic link would follow it.
    for (const { file, copy, stats } of originals)
      if (stats) linkOrCopy(stats.isFile() ? linkSync : copyAsIs, join(top, file), copy);
    return await work(putBack);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Whether git refused before it began. A file that has changed since was then saved by the user, and must stay. */
export const wroteNothing = (output: string): boolean =>
  /would be (overwritten|removed)|would lose|not uptodate|not possible|needs merge|index\.lock/i.test(output);

const stampOf = (stats?: Stats): string => `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;

const copyAsIs = (from: string, to: string): void =>
  cpSync(from, to, { verbatimSymlinks: true, preserveTimestamps: true });

/** The git directory may be on another disk, or on one without hard links. */
function linkOrCopy(link: (from: string, to: string) => void, from: string, to: string): void {
  try {
    link(from, to);
  } catch {
    rmSync(to, { force: true });
    copyAsIs(from, to);
  }
}

/** Removes a file, and the folders that this leaves empty. */
function remove(top: string, file: string): void {
  rmSync(join(top, file));
  for (let folder = dirname(file); folder !== "."; folder = dirname(folder))
    if (readdirSync(join(top, folder)).length === 0) rmdirSync(join(top, folder));
}
