import { existsSync, renameSync, rmSync } from "node:fs";
import { backedUp, discardBackup, isInRooms, lastSetAside, lostFiles, restoreFile } from "../../store/backup.ts";
import { loadState } from "../../store/journal/history.ts";
import type { Ledger } from "../../store/journal/ledger.ts";
import { isMirrored, mirrorPath } from "../../store/journal/mirror.ts";
import { liveRun } from "../../store/lock/lock.ts";
import { JOURNAL, type Workspace } from "../../store/workspace.ts";
import { createFile, readBytes } from "../../system/files/files.ts";

const inRoom = (path: string): string => path.replace(/^chatrooms\//, "");

/** The files that can be restored from the backup. Refused messages are excluded, as the user may delete those. */
export const restorable = (workspace: Workspace, { messages }: Ledger): string[] =>
  lostFiles(workspace).filter((path) => messages.get(inRoom(path))?.refused === undefined);

export function restoreLost(workspace: Workspace, ledger: Ledger): string[] {
  const paths = restorable(workspace, ledger);
  for (const path of paths) restoreFile(workspace, path);
  return paths;
}

/** Drops a discarded history's messages from the backup, so that a later restore does not bring them back. */
export function forgetOtherMessages(workspace: Workspace, { messages }: Ledger): void {
  for (const path of lostFiles(workspace).filter(isInRooms))
    if (!messages.has(inRoom(path)) && !path.includes("/attachments/")) discardBackup(workspace, path);
}

/** Brings back a workspace that was deleted whole, and returns the paths. It needs no lock, so a live run can go on. */
export function restoreDeleted(workspace: Workspace): string[] {
  const paths = takeUpEarlier(workspace)
    ? backedUp(workspace)
    : existsSync(workspace.path(JOURNAL))
      ? []
      : lostFiles(workspace);
  for (const path of paths) restoreFile(workspace, path);
  const journal = readBytes(mirrorPath(workspace));
  return journal && createFile(workspace.path(JOURNAL), journal, { sync: true }) ? [...paths, JOURNAL] : paths;
}

/**
 * Switches back to the earlier local state, if `rounds init` has since made a new workspace that has no messages yet.
 */
function takeUpEarlier(workspace: Workspace): boolean {
  const earlier = lastSetAside(workspace);
  if (!earlier || !isMirrored(workspace) || liveRun(workspace) || loadState(workspace).state.seen.size > 0)
    return false;
  rmSync(workspace.local(), { recursive: true });
  renameSync(earlier, workspace.local());
  rmSync(workspace.path(JOURNAL));
  return true;
}
