import { isMessageName } from "../../core/protocol/message/file-name.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { ifPossible, listFolder, readFrom } from "../../system/files/files.ts";
import type { Workspace } from "../workspace.ts";
import { listRooms } from "./rooms.ts";

/** A file among the rooms that no fold reads. Its path is from `chatrooms`. */
export interface Stray {
  path: string;
  cause: "no-room" | "subfolder" | "ending";
}

const HEADER = /^\W*---\s*\n(.*\n){0,20}?\s*(from|type|subject)\s*:/i;
/** Editors' backups, and what a file manager leaves. */
const LITTER = /^[.#]|~$|^(Thumbs\.db|desktop\.ini)$/i;

/** The messages that are directly in `chatrooms`. A file without a header, such as a README, is no message. */
export const filesWithoutRoom = (workspace: Workspace): Stray[] =>
  listFolder(workspace.path("chatrooms")).flatMap((entry) =>
    entry.isFile() && !LITTER.test(entry.name) && (/^\d{4}-/.test(entry.name) || hasHeader(workspace, entry.name))
      ? [{ path: entry.name, cause: "no-room" as const }]
      : [],
  );

/** Every stray file. Listing all rooms is slow, so a caller that has just done so names those that may have any. */
export function strayFiles(workspace: Workspace, rooms = listRooms(workspace)): Stray[] {
  const below = (folder: string, cause: Stray["cause"]): Stray[] =>
    listFolder(workspace.path("chatrooms", folder)).flatMap((entry): Stray[] => {
      const path = `${folder}/${entry.name}`;
      if (LITTER.test(entry.name) || entry.name === "attachments") return [];
      if (entry.isDirectory()) return below(path, "subfolder");
      const isStray = cause === "ending" ? !isMessageName(entry.name) : hasHeader(workspace, path);
      return isStray ? [{ path, cause }] : [];
    });
  return [...filesWithoutRoom(workspace), ...rooms.flatMap((room) => below(room, "ending"))];
}

const WAY_OUT: Record<Stray["cause"], string> = {
  "no-room": "it is in no room. Move it into one, such as chatrooms/general",
  subfolder: "it is in a folder inside a room. Move it into the room itself",
  ending: "its name does not end in .md. Rename it, or move it to the room's attachments folder",
};

export const describeStray = ({ path, cause }: Stray): string =>
  `chatrooms/${oneLine(path)} is not read: ${WAY_OUT[cause]}.`;

const hasHeader = (workspace: Workspace, path: string): boolean =>
  HEADER.test(
    ifPossible(() => readFrom(workspace.path("chatrooms", path), 0, 2000).toString().replaceAll("\r", "")) ?? "",
  );
