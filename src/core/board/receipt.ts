import { formatTime, messageFileName } from "../protocol/message/file-name.ts";
import { ALL, BOT, GENERAL, type Message } from "../protocol/message/message.ts";
import type { Commit, Notice } from "./event.ts";

export const receiptFile = (commit: Commit): string => messageFileName(commit.at, BOT);

export const receiptRooms = (commit: Commit): string[] => [...new Set(notices(commit).map(roomFor))];

/** The bot's reply to a room. It is derived from the commit alone, so rewriting it gives the same text. */
export function receipt(commit: Commit, room: string): Message {
  const lines = notices(commit).filter((notice) => roomFor(notice) === room);
  return {
    type: "message",
    from: BOT,
    to: [ALL],
    time: formatTime(commit.at),
    subject: "Receipt",
    body: lines.map(({ to, text }) => `- @${to} ${text.replaceAll("\n", "\n  ")}`).join("\n"),
  };
}

const notices = (commit: Commit): Notice[] => commit.events.filter((event) => event.kind === "notice");
const roomFor = (notice: Notice): string => notice.room ?? GENERAL;
