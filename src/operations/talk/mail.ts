import { unreadMail } from "../../board/mail.ts";
import type { Mail } from "../../board/state.ts";
import { Failure } from "../../protocol/failure.ts";
import { formatTime } from "../../protocol/message/file-name.ts";
import { BOT, GENERAL, type Message, USER } from "../../protocol/message/message.ts";
import { didYouMean } from "../../protocol/text/suggest.ts";
import { order } from "../../workspace/lock/control.ts";
import { newestIn } from "../../workspace/rooms/listings.ts";
import { listRooms, readRoomMessage } from "../../workspace/rooms/rooms.ts";
import { agentNamed } from "../../workspace/setup.ts";
import { readView } from "../../workspace/view.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { noteShown } from "../by-hand/shown.ts";
import type { Caller } from "../caller.ts";
import { fold } from "../fold.ts";
import { roomFor } from "./room-name.ts";

/** A message with its `<room>/<file>`. A notice from the bot has an id of its own instead. */
export type Letter = Message & { id: string };

/** The caller's unread mail. The user has read it now; an agent, once it ends its turn. */
export async function readInbox(workspace: Workspace, { name, turn }: Caller, onlyWaking = false): Promise<Letter[]> {
  const { setup, preview } = readView(workspace);
  if (name !== USER) agentNamed(setup, name);
  const mail = unreadMail(preview.state, name).filter(({ wakes }) => !onlyWaking || wakes.includes(name));
  const letters = lettersOf(workspace, mail, name);
  const ids = letters.map(({ id }) => id);
  if (ids.length === 0 || turn) return letters;
  if (name === USER) await markRead(workspace, ids);
  else noteShown(workspace, name, { mail: ids });
  return letters;
}

export async function markRead(workspace: Workspace, ids: string[]): Promise<void> {
  const { kind } = await fold(workspace, { kind: "mail-read", by: USER, ids });
  if (kind === "busy") order(workspace, { kind: "read", ids });
}

export function lettersOf(workspace: Workspace, mail: Mail[], name: string): Letter[] {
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
export function roomLetters(workspace: Workspace, named: string, count: number): Letter[] {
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
export function letterNamed(workspace: Workspace, name: string): Letter {
  for (const id of listRooms(workspace).map((room) => (name.startsWith(`${room}/`) ? name : `${room}/${name}`))) {
    const message = readRoomMessage(workspace, id);
    if (message) return { id, ...message };
  }
  throw new Failure(`There is no message ${name}. List a room's with: rounds inbox --room general`);
}
