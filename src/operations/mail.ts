import { unreadMail } from "../board/mail.ts";
import type { State } from "../board/state.ts";
import { Failure } from "../protocol/failure.ts";
import { formatTime } from "../protocol/file-name.ts";
import { BOT, GENERAL, type Message } from "../protocol/message.ts";
import { didYouMean } from "../protocol/suggest.ts";
import { isMessageName, listRoom, listRooms, readRoomMessage } from "../workspace/rooms.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** A message with its `<room>/<file>`. A notice from the bot has an id of its own instead. */
export type Letter = Message & { id: string };

export function unreadLetters(workspace: Workspace, state: State, name: string, onlyWaking = false): Letter[] {
  const mail = unreadMail(state, name).filter(({ wakes }) => !onlyWaking || wakes.includes(name));
  return mail.map(({ id, at, from, text }) => {
    const message = text === undefined ? readRoomMessage(workspace, id) : undefined;
    const subject = text ?? "This message can no longer be read.";
    return {
      id,
      ...(message ?? { type: "message", from: text ? BOT : from, to: [name], time: formatTime(at), subject, body: "" }),
    };
  });
}

/** A room's newest messages, oldest first. `before` is a message's id, for paging back. */
export function roomLetters(workspace: Workspace, room: string, count: number, before?: string): Letter[] {
  const rooms = listRooms(workspace);
  if (!rooms.includes(room) && room !== GENERAL) {
    throw new Failure(`There is no room "${room}".${didYouMean(room, rooms)} The rooms are ${rooms.join(", ")}.`);
  }
  const ids = listRoom(workspace, room)
    .filter(isMessageName)
    .sort()
    .map((name) => `${room}/${name}`);
  return ids
    .filter((id) => !before || id < before)
    .slice(-count)
    .flatMap((id) => {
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
