// A copy of the workspace in the local state, for after a `git clean`. The files are hard links where the disk has
// them, so they take no space. The journal has its own copy: the mirror.
import {
  copyFileSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  type Stats,
} from "node:fs";
import { dirname, join } from "node:path";
import { digest } from "../system/files/digest.ts";
import { ifPossible, listFolder, readBytes, replaceFile } from "../system/files/files.ts";
import { escapeFault } from "./inside.ts";
import { IN_WORKSPACE } from "./local-folder.ts";
import { BOARD, JOURNAL, type Workspace } from "./workspace.ts";

const ROOMS = "chatrooms";
const NOT_COPIED = /^(\.local|\.git|node_modules|\.DS_Store|\..*\.tmp)$/;
/** These can be rebuilt from the journal, so they need no backup. */
export const DERIVED = [JOURNAL, BOARD, "tasks/archive"];

const backupPath = (workspace: Workspace, path = ""): string => workspace.local("backup", path);

/** Without git there is no `git clean`, and the local state would go with the workspace. */
const hasBackup = (workspace: Workspace): boolean => workspace.local() !== workspace.path(IN_WORKSPACE);

/** Backs up one file, given relative to the workspace. If a sandbox forbids that, the next fold does it. */
export function backUp(workspace: Workspace, path: string): void {
  if (!hasBackup(workspace)) return;
  ifPossible(() => {
    const [source, copy] = [workspace.path(path), backupPath(workspace, path)];
    const [stats, kept] = [lstatSync(source), lstatSync(copy, { throwIfNoEntry: false })];
    if (!stats.isFile() || (kept && isCurrent(kept, stats))) return;
    mkdirSync(dirname(copy), { recursive: true });
    rmSync(copy, { force: true, recursive: true });
    try {
      linkSync(source, copy);
    } catch {
      copyFileSync(source, copy);
    }
  });
}

/** Copies a message, given as `<room>/<name>`, with its attachments. */
export function backUpMessage(workspace: Workspace, file: string): void {
  if (!hasBackup(workspace)) return;
  const [room, name = ""] = file.split("/");
  const attachments = filesBelow(workspace.root, [], `${ROOMS}/${room}/attachments/${name.replace(/\.md$/, "")}`);
  for (const path of [`${ROOMS}/${file}`, ...attachments]) backUp(workspace, path);
}

/** Brings the copy of all but the rooms up to date. Messages are copied as they come, as there may be very many. */
export function refreshBackup(workspace: Workspace): void {
  if (!hasBackup(workspace) || !existsSync(workspace.path(JOURNAL))) return;
  const rooms = existsSync(backupPath(workspace, "bot")) ? [ROOMS] : [];
  const files = new Set(filesBelow(workspace.root, [...DERIVED, ...rooms]));
  for (const path of files) backUp(workspace, path);
  const deleted = filesBelow(backupPath(workspace), [ROOMS]).filter((path) => !files.has(path));
  // Treat deleted files as intended, unless messages are missing too, which points to git.
  if (deleted.length === 0 || lostFiles(workspace).some(isInRooms)) return;
  for (const path of deleted) discardBackup(workspace, path);
}

export const backedUp = (workspace: Workspace): string[] => filesBelow(backupPath(workspace), []);

/** The files that the backup has and the workspace lacks. */
export const lostFiles = (workspace: Workspace): string[] =>
  backedUp(workspace).filter((path) => !existsSync(workspace.path(path)));

export const isInRooms = (path: string): boolean => path.startsWith(`${ROOMS}/`);

export function restoreFile(workspace: Workspace, path: string): void {
  if (escapeFault(workspace, path)) return;
  const copy = backupPath(workspace, path);
  const bytes = readFileSync(copy);
  if (readBytes(workspace.path(path))?.equals(bytes)) return;
  keepReplaced(workspace, workspace.path(path), path);
  replaceFile(workspace.path(path), bytes, { mode: lstatSync(copy).mode });
}

/** Excludes this file from future restores, by moving its backup to the replaced files. */
export function discardBackup(workspace: Workspace, path: string): void {
  keepReplaced(workspace, backupPath(workspace, path), path);
  rmSync(backupPath(workspace, path), { force: true });
}

/** Keeps a copy of a file that is about to be replaced, and returns the copy's path. */
export function keepReplaced(workspace: Workspace, file: string, name: string): string | undefined {
  const bytes = readBytes(file);
  if (!bytes?.length) return undefined;
  const copy = workspace.local("replaced", `${digest(bytes).slice(0, 8)}-${name.replaceAll("/", "-")}`);
  replaceFile(copy, bytes);
  return copy;
}

/** Moves aside the local state of a workspace that was deleted, so that a new one in its place starts clean. */
export const setAside = (workspace: Workspace): void =>
  renameSync(workspace.local(), `${workspace.local()}@${Date.now()}`);

/** The local state that was last set aside. */
export function lastSetAside(workspace: Workspace): string | undefined {
  const parent = dirname(workspace.local());
  const folders = listFolder(parent).map(({ name }) => join(parent, name));
  return folders
    .filter((folder) => folder.startsWith(`${workspace.local()}@`))
    .sort()
    .at(-1);
}

const isCurrent = (copy: Stats, source: Stats): boolean =>
  copy.dev === source.dev && (copy.nlink > 1 || source.nlink > 1)
    ? copy.ino === source.ino
    : copy.size === source.size && copy.mtimeMs > source.ctimeMs;

function filesBelow(root: string, skipped: string[], folder = ""): string[] {
  return listFolder(join(root, folder)).flatMap((entry) => {
    const path = folder ? `${folder}/${entry.name}` : entry.name;
    if (NOT_COPIED.test(entry.name) || skipped.includes(path)) return [];
    return entry.isDirectory() ? filesBelow(root, skipped, path) : entry.isFile() ? [path] : [];
  });
}
