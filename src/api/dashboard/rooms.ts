import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../core/board/group-by.ts";
import { unreadMail } from "../../core/board/mail.ts";
import type { State } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { roomOf } from "../../core/protocol/message/file-name.ts";
import { GENERAL, USER } from "../../core/protocol/message/message.ts";
import { cite } from "../../core/protocol/text/plain-text.ts";
import { countIn } from "../../store/rooms/listings.ts";
import { listRooms } from "../../store/rooms/rooms.ts";
import type { Workspace } from "../../store/workspace.ts";
import { ifThere } from "../../system/files/files.ts";
import { isInside } from "../../system/files/folders.ts";
import { messageNamed } from "../messages/mail.ts";

export interface Room {
  name: string;
  messages: number;
  /** The ids of the user's unread mail in it. */
  unread: string[];
}

/** The user's unread mail, less the bot's notices, which have no file of their own. */
export const unreadInRooms = (state: State): string[] =>
  unreadMail(state, USER).flatMap(({ id, text }) => (text === undefined ? [id] : []));

export function roomsOf(workspace: Workspace, state: State): Room[] {
  const unread = groupBy(unreadInRooms(state), (id) => id.split("/", 1));
  return [...new Set([GENERAL, ...listRooms(workspace)])].map((name) => ({
    name,
    messages: countIn(workspace, name),
    unread: unread.get(name) ?? [],
  }));
}

/** The file that a message lists as an attachment. Its sender chose the name, so it must lead to a file in the room. */
export function attachmentPath(workspace: Workspace, message: string, name: string): string {
  const { id, attachments } = messageNamed(workspace, message);
  const room = join(realpathSync(workspace.path("chatrooms")), roomOf(id));
  const path = attachments?.includes(name) ? ifThere(() => realpathSync(join(room, name))) : undefined;
  if (path && isInside(room, path) && statSync(path).isFile()) return path;
  throw new Failure(`The attachment ${cite(name)} of ${id} is not a file in its room.`);
}
