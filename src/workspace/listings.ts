// What readers have learnt from listing a large room, kept for as long as its folder stays the same.
// A fold uses none of it and lists every room, so no file system's idea of time can cost a message.
import { statSync } from "node:fs";
import type { Snapshot } from "./cache.ts";
import { readJson, replaceCache } from "./files.ts";
import { holds, type Position } from "./journal.ts";
import { isMessageName, listRoom, listRooms } from "./rooms.ts";
import { unseenAmong } from "./unseen.ts";
import { JOURNAL, type Workspace } from "./workspace.ts";

/** A folder's times move in steps, so a file may be added within the same step and leave them as they were. */
const STEP_MS = { fine: 100, wholeSeconds: 3000 };
/** A room with fewer files is listed about as fast as a listing is read. */
const LARGE = 200;
const NAME_LENGTH = "2027-01-01_000000_000_bot.md/".length;

/** The messages that the journal lacks, as `<room>/<name>`. */
export function unseenByListings(workspace: Workspace, { state, position }: Snapshot): string[] {
  // A listing leaves out what had been folded, so it serves only a state that has folded all of that.
  const serves = (kept: { position: Position }): boolean =>
    kept.position.offset <= position.offset && holds(workspace.path(JOURNAL), kept.position);
  return listRooms(workspace).flatMap((room) => {
    const seen = state.seen.get(room) ?? "";
    const learn = (names: string[]) => ({ position, unseen: unseenAmong(names, seen) });
    const names =
      seen.length < LARGE * NAME_LENGTH
        ? listRoom(workspace, room)
        : learnt(workspace, room, "unseen", learn, serves).unseen;
    return unseenAmong(names, seen).map((name) => `${room}/${name}`);
  });
}

/** The names of a room's newest messages, oldest first. */
export function newestIn(workspace: Workspace, room: string, count: number): string[] {
  const learn = (names: string[]) => ({ count, names: names.filter(isMessageName).sort().slice(-count) });
  return learnt(workspace, room, "newest", learn, (kept) => kept.count >= count).names.slice(-count);
}

export const countIn = (workspace: Workspace, room: string): number =>
  learnt(workspace, room, "count", (names) => names.filter(isMessageName).length);

function learnt<T>(
  workspace: Workspace,
  room: string,
  kind: string,
  learn: (names: string[]) => T,
  serves: (kept: T) => boolean = () => true,
): T {
  const path = workspace.local("listings", `${room}.${kind}.json`);
  const folder = restingFolder(workspace, room);
  const kept = readJson<{ folder: string; value: T }>(path);
  if (folder && kept?.folder === folder && serves(kept.value)) return kept.value;
  const names = listRoom(workspace, room);
  const value = learn(names);
  if (folder && names.length >= LARGE) replaceCache(path, JSON.stringify({ folder, value }));
  return value;
}

/** What tells a folder from itself after any further change. Nothing, if the last is too recent for that. */
function restingFolder(workspace: Workspace, room: string): string | undefined {
  const now = Date.now();
  const stats = statSync(workspace.path("chatrooms", room), { throwIfNoEntry: false });
  if (!stats) return undefined;
  const { ino, size, ctimeMs, mtimeMs } = stats;
  const step = mtimeMs % 1000 === 0 ? STEP_MS.wholeSeconds : STEP_MS.fine;
  return now - Math.max(ctimeMs, mtimeMs) > step ? [ino, size, ctimeMs, mtimeMs].join() : undefined;
}
