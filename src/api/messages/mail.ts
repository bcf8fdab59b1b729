import { unreadMail } from "../../core/board/mail.ts";
import type { Mail } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { formatTime } from "../../core/protocol/message/file-name.ts";
import { BOT, GENERAL, type Message, USER } from "../../core/protocol/message/message.ts";
import { didYouMean } from "../../core/protocol/text/suggest.ts";
import { sendControl } from "../../store/lock/control.ts";
import { newestIn } from "../../store/rooms/listings.ts";
import { listRooms, readRoomMessage } from "../../store/rooms/rooms.ts";
import type { View } from "../../store/view.ts";
import type { Workspace } from "../../store/workspace.ts";
import { noteShown } from "../by-hand/shown.ts";
import type { Caller } from "../caller.ts";
import { fold } from "../fold.ts";
import { roomFor } from "./room-name.ts";

/** A message with its `<room>/<file>`. A notice from the bot has an id of its own instead. */
export type MailMessage = Message & { id: string };

/** The caller's unread mail. For the user it is marked read now, and for an agent when its turn ends. */
export async function readInbox(
  { workspace, preview }: View,
  { name, turn }: Caller,
  onlyWaking = false,
): Promise<MailMessage[]> {
  const mail = unreadMail(preview.state, name).filter(({ wakes }) => !onlyWaking || wakes.includes(name));
  const letters = mailMessages(workspace, mail, name);
  const ids = letters.map(({ id }) => id);
  if (ids.length === 0 || turn) return letters;
  if (name === USER) await markRead(workspace, ids);
  else noteShown(workspace, name, { mail: ids });
  return letters;
}

export async function markRead(workspace: Workspace, ids: string[]): Promise<void> {
  const { kind } = await fold(workspace, { kind: "mail-read", by: USER, ids });
  if (kind === "busy") sendControl(workspace, { kind: "read", ids });
}

export function mailMessages(workspace: Workspace, mail: Mail[], name: string): MailMessage[] {
  return mail.map(({ id, at, from, text }) => {
    const message = text === undefined ? readRoomMessage(workspace, id) : undefined;
    const subject = text ?? "This message can no longer be read.";
    return {
      id,
      ...(message ?? { type: "message", from: text ? BOT : from, to: [name], time: formatTime(at), subject, body: "" }),
    };
  });
}

/** A room's newest messages, oldest first. */
export function roomMessages(workspace: Workspace, named: string, count: number): MailMessage[] {
  const room = roomFor(workspace, USER, named);
  const rooms = listRooms(workspace);
  if (!rooms.includes(room) && room !== GENERAL) {
    throw new Failure(`There is no room "${room}".${didYouMean(room, rooms)} The rooms are ${rooms.join(", ")}.`);
  }
  return newestIn(workspace, room, count).flatMap((name) => {
    const id = `${room}/${name}`;
    const message = readRoomMessage(workspace, id);
    return message ? [{ id, ...message }] : [];
  });
}

/** By `<room>/<file>`, or by the file's name alone. */
export function messageNamed(workspace: Workspace, name: string): MailMessage {
  for (const id of listRooms(workspace).map((room) => (name.startsWith(`${room}/`) ? name : `${room}/${name}`))) {
    const message = readRoomMessage(workspace, id);
    if (message) return { id, ...message };
  }
  throw new Failure(`There is no message ${name}. List a room's with: rounds inbox --room general`);
}
