import { statSync } from "node:fs";

const POLL_MS = 1000;

/**
 * Calls back within a second of a file being added to one of the folders, until the returned function is called. It
 * backs up `fs.watch`, which loses events on macOS when watchers are added or closed, and sends none on a network
 * drive.
 */
export function pollFolders(folders: () => string[], onChange: () => void): () => void {
  const stamp = (folder: string): string => `${statSync(folder, { bigint: true, throwIfNoEntry: false })?.mtimeNs}`;
  const stamps = (): string => folders().map(stamp).join();
  let last = stamps();
  const timer = setInterval(() => {
    const now = stamps();
    if (now !== last) onChange();
    last = now;
  }, POLL_MS);
  return () => clearInterval(timer);
}
