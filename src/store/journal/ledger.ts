import { existsSync } from "node:fs";
import type { Commit, EventOf } from "../../core/board/event.ts";
import { isMessageName } from "../../core/protocol/message/file-name.ts";
import { listRoom, listRooms } from "../rooms/rooms.ts";
import type { Workspace } from "../workspace.ts";
import { outputsOf, writeInside } from "./outputs.ts";

/** The files that a journal knows of. */
export interface Ledger {
  /** The last folding of each message, by `<room>/<name>`. */
  messages: Map<string, EventOf<"message-folded">>;
  /** The texts of receipts and archives, by their paths in the workspace. */
  derived: Map<string, string>;
  /** The last text of each memory entry, checkpoint and role that the bot wrote. People may edit these. */
  written: Map<string, string>;
}

export function ledgerOf(commits: Iterable<Commit>): Ledger {
  const ledger: Ledger = { messages: new Map(), derived: new Map(), written: new Map() };
  for (const commit of commits) {
    for (const event of commit.events) {
      if (event.kind === "message-folded") ledger.messages.set(event.file, event);
      if (event.kind === "file-written") ledger.written.set(event.path, event.text);
    }
    const events = commit.events.filter(({ kind }) => kind !== "file-written");
    for (const [path, text] of outputsOf({ ...commit, events })) ledger.derived.set(path, text);
  }
  return ledger;
}

/** Every message in the rooms, as `<room>/<name>`. */
export const roomFiles = (workspace: Workspace): string[] =>
  listRooms(workspace).flatMap((room) =>
    listRoom(workspace, room)
      .filter(isMessageName)
      .map((name) => `${room}/${name}`),
  );

/** Writes the receipts and archives that are missing, and returns their paths. */
export function restoreDerived(workspace: Workspace, { derived }: Ledger): string[] {
  const missing = [...derived].filter(([path]) => !existsSync(workspace.path(path)));
  for (const [path, text] of missing) writeInside(workspace, path, text);
  return missing.map(([path]) => path);
}
