import { unreadMail } from "../board/mail.ts";
import { isOpen, type Mail } from "../board/state.ts";
import { roomOf } from "../protocol/message/file-name.ts";
import type { Message } from "../protocol/message/message.ts";
import { oneLine } from "../protocol/text/plain-text.ts";
import { fetching, type Material } from "./material.ts";
import { clipped, quote, section } from "./quote.ts";

const LETTER_LIMIT = 8000;
const ROOM_FOR = { direct: 24_000, broadcast: 2000, routine: 1000 };

type Reader = Pick<Material, "state" | "via" | "read" | "workspace">;

/**
 * Unread mail. Direct mail that does not fit stays unread for the next turn, oldest first.
 * Of the rest the newest is shown, and the older counts as read.
 */
export function mailSection(material: Reader, agent: string): { text: string; shown: string[] } {
  const unread = unreadMail(material.state, agent);
  const ranked = (rank: Mail["rank"]): Mail[] => unread.filter((mail) => mail.rank === rank);
  const direct = fit(ranked("direct"), ROOM_FOR.direct, (mail) => letter(material, mail, LETTER_LIMIT));
  const broadcast = fit(ranked("broadcast").reverse(), ROOM_FOR.broadcast, (mail) => letter(material, mail, 1200));
  const routine = fit(
    ranked("routine")
      .filter(({ text, finished }) => text !== undefined && !(finished && isOpen(material.state, finished)))
      .reverse(),
    ROOM_FOR.routine,
    summary,
  );

  const older = material.via === "tools" ? "look_up room=general" : "rounds inbox --room general";
  const text = [
    section(
      "Mail",
      ...direct.texts,
      direct.left.length > 0 && `(${direct.left.length} more for you stay unread until your next turn.)`,
      ...broadcast.texts.reverse(),
      broadcast.left.length > 0 && `(${broadcast.left.length} older messages to all: ${older})`,
    ),
    section("Since your last turn", ...routine.texts.reverse()),
  ];
  const held = new Set(direct.left);
  return {
    text: text.filter(Boolean).join("\n\n"),
    shown: unread.filter((mail) => !held.has(mail)).map(({ id }) => id),
  };
}

/** A message in full: who sent it and where, then its words as a quotation. */
export function messageText(
  file: string,
  message: Message,
  limit: number,
  reader: Pick<Reader, "via" | "workspace">,
): string {
  const { from, to, type, ref, subject, body, attachments = [] } = message;
  const room = roomOf(file);
  const about = [type !== "message" && type, ref && oneLine(ref, 40)].filter(Boolean).join(" ");
  return [
    `From ${from} to ${to.join(", ")}${about && `, ${about}`} (${oneLine(file)}):`,
    clipped([subject, body].filter(Boolean).join("\n"), limit, fetching(reader, "message", oneLine(file))),
    ...attachments.map((path) => `Attached: ${oneLine(`${reader.workspace}/chatrooms/${room}/${path}`)}`),
  ].join("\n");
}

function letter(material: Reader, { id, from, text }: Mail, limit: number): string {
  if (text !== undefined) return `From the bot:\n${quote(text)}`;
  const message = material.read(id);
  return message ? messageText(id, message, limit, material) : `From ${from}: ${oneLine(id)} can no longer be read.`;
}

/** Shows only the text of the bot's notices. A colleague's `turn-end` adds nothing to what the board shows. */
const summary = ({ text = "" }: Mail): string => quote(oneLine(text, 200));

function fit(mail: Mail[], room: number, render: (mail: Mail) => string): { texts: string[]; left: Mail[] } {
  const texts: string[] = [];
  let used = 0;
  for (const item of mail) {
    const text = render(item);
    used += text.length;
    if (used > room && texts.length > 0) break;
    texts.push(text);
  }
  return { texts, left: mail.slice(texts.length) };
}
