import { readFileName } from "../../core/protocol/message/file-name.ts";
import type { Message } from "../../core/protocol/message/message.ts";
import { listRoom, readRoomMessage } from "../../store/rooms/rooms.ts";
import { type Huddle, SENDER } from "./huddle.ts";

const DISCORD_EPOCH = 1_420_070_400_000;

/** An id's upper bits are the time at which it was given. */
export const timeOf = (id: string): number => Number(BigInt(id) >> 22n) + DISCORD_EPOCH;

export const idAt = (time: number): string => String(BigInt(time - DISCORD_EPOCH) << 22n);

/** The first line of a mirrored message's body. Its id is what keeps it from being mirrored again. */
export const heading = (id: string, author: string): string => `Discord message ${id}, from ${author}:`;

export const idIn = (message: Message | undefined): string | undefined =>
  /^Discord message (\d+), from /.exec(message?.body ?? "")?.[1];

/** The room's mirrored messages with an id above `after`, oldest first. */
export function mirroredAfter({ workspace, config }: Huddle, after = "0"): { id: string; message: Message }[] {
  const names = listRoom(workspace, config.room).filter((name) => {
    const { sender, at = 0 } = readFileName(name);
    return sender === SENDER && at >= timeOf(after);
  });
  return names.sort().flatMap((name) => {
    const message = readRoomMessage(workspace, `${config.room}/${name}`);
    const id = idIn(message);
    return message && id && BigInt(id) > BigInt(after) ? [{ id, message }] : [];
  });
}
