// A cache of large rooms' listings, valid while the folder is unchanged. Folds never use it and list every room, so
// coarse file timestamps cannot lose a message.

import { statSync } from "node:fs";
import { isMessageName } from "../../core/protocol/message/file-name.ts";
import { version } from "../../installation.ts";
import { readJson, replaceCache } from "../../system/files/files.ts";
import type { Snapshot } from "../journal/cache.ts";
import { holds, type Position } from "../journal/journal.ts";
import { JOURNAL, type Workspace } from "../workspace.ts";
import { listRoom, listRooms, unseenIn } from "./rooms.ts";

/** Timestamps are coarse, so a file added within this time may leave the folder's unchanged. */
const STEP_MS = { fine: 100, wholeSeconds: 3000 };
/** A folder up to this size is as fast to list as its cached listing is to read. */
const SMALL = 4096;

/** The messages that the journal lacks, as `<room>/<name>`. */
export function unseenByListings(workspace: Workspace, { state, position }: Snapshot): string[] {
  // An empty listing stays valid as the journal grows. A non-empty one does not, as its files may have been folded.
  const isValid = (kept: { position: Position; unseen: string[] }): boolean =>
    kept.position.sum === position.sum ||
    (kept.unseen.length === 0 &&
      kept.position.offset < position.offset &&
      holds(workspace.path(JOURNAL), kept.position));
  return listRooms(workspace).flatMap((room) => {
    const list = () => {
      const seen = new Set(state.seen.get(room)?.split("/"));
      return { position, unseen: unseenIn(workspace, room, seen).filter(isMessageName) };
    };
    return cached(workspace, room, "unseen", list, isValid).unseen.map((name) => `${room}/${name}`);
  });
}

/** The names of a room's newest messages, oldest first. */
export function newestIn(workspace: Workspace, room: string, count: number): string[] {
  const list = () => ({ count, names: listRoom(workspace, room).filter(isMessageName).sort().slice(-count) });
  return cached(workspace, room, "newest", list, (kept) => kept.count >= count).names.slice(-count);
}

export const countIn = (workspace: Workspace, room: string): number =>
  cached(workspace, room, "count", () => listRoom(workspace, room).filter(isMessageName).length);

function cached<T>(
  workspace: Workspace,
  room: string,
  kind: string,
  list: () => T,
  isValid: (kept: T) => boolean = () => true,
): T {
  const key = cacheKey(workspace, room);
  if (!key) return list();
  const path = workspace.local("listings", `${room}.${kind}.json`);
  const kept = readJson<{ key: string; value: T }>(path);
  if (kept?.key === key && isValid(kept.value)) return kept.value;
  const value = list();
  replaceCache(path, JSON.stringify({ key, value }));
  return value;
}

/** A cache key for a folder. Undefined if the folder is small, or changed too recently to trust its timestamps. */
function cacheKey(workspace: Workspace, room: string): string | undefined {
  const now = Date.now();
  const stats = statSync(workspace.path("chatrooms", room), { throwIfNoEntry: false });
  if (!stats || stats.size <= SMALL) return undefined;
  const { ino, size, ctimeMs, mtimeMs } = stats;
  const step = mtimeMs % 1000 === 0 ? STEP_MS.wholeSeconds : STEP_MS.fine;
  return now - Math.max(ctimeMs, mtimeMs) > step ? [version, ino, size, ctimeMs, mtimeMs].join() : undefined;
}
