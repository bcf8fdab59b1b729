import { existsSync } from "node:fs";
import { type APIMessage, MessageType } from "discord-api-types/v10";
import { isActive } from "../../core/board/team.ts";
import { messageFileName } from "../../core/protocol/message/file-name.ts";
import { ALL, type Message } from "../../core/protocol/message/message.ts";
import { readName } from "../../core/protocol/names.ts";
import { oneLine, plainText } from "../../core/protocol/text/plain-text.ts";
import { postAt, readRoomMessage } from "../../store/rooms/rooms.ts";
import { redact } from "../../system/secrets/redact.ts";
import { fetchAttachments } from "./attachments.ts";
import { type Huddle, SENDER } from "./huddle.ts";
import { heading, idAt, idIn, mirroredAfter, timeOf } from "./mirrored.ts";

const SPOKEN = [MessageType.Default, MessageType.Reply];

/** This machine's clock may be ahead of Discord's. */
const CLOCK_SLACK_MS = 60_000;

const NO_TEXT = "(No text. If every message looks like this, turn on the bot's Message Content intent.)";

/** Brings the channel's new messages into the room, and returns how many. */
export async function mirror(huddle: Huddle): Promise<number> {
  const { channel, memory } = huddle;
  memory.self ??= await channel.ownId();
  memory.cursor ??= await start(huddle);
  huddle.save();
  let count = 0;
  for await (const said of channel.after(memory.cursor)) {
    if (said.author.id !== memory.self && SPOKEN.includes(said.type) && (await mirrorOne(huddle, said))) count++;
    memory.cursor = said.id;
    memory.downloads = undefined;
    huddle.save();
  }
  return count;
}

/** Sets the cursor: after the room's newest message, or else `history` messages back. */
async function start(huddle: Huddle): Promise<string> {
  const { channel, config, memory } = huddle;
  const last = mirroredAfter(huddle).at(-1)?.id;
  const ids = await channel.newest(last ? 1 : config.history + 1);
  if (ids.length === 0) await channel.refuseIfHidden();
  // An empty list does not prove that the channel is empty, so everything before now still counts as history.
  memory.historyEnd = ids.at(-1) ?? idAt(Date.now() - CLOCK_SLACK_MS);
  memory.notedUpTo = memory.historyEnd;
  return last ?? ((ids.length > config.history && ids[0]) || "0");
}

/**
 * The file is named after the message's Discord timestamp and created exclusively, so no crash or race can duplicate
 * it.
 */
async function mirrorOne(huddle: Huddle, said: APIMessage): Promise<boolean> {
  const { workspace, config } = huddle;
  for (let at = timeOf(said.id); ; at++) {
    const name = messageFileName(at, SENDER);
    if (!existsSync(workspace.path("chatrooms", config.room, name))) {
      const { paths, missing } = await fetchAttachments(huddle, said, name.slice(0, -".md".length));
      const message = { ...toMessage(huddle, said, missing), ...(paths.length > 0 && { attachments: paths }) };
      if (postAt(workspace, config.room, message, at)) return true;
    }
    if (idIn(readRoomMessage(workspace, `${config.room}/${name}`)) === said.id) return false;
  }
}

/** It is addressed to nobody, and so wakes nobody, unless the config names its author. */
function toMessage({ config, memory, settings }: Huddle, said: APIMessage, missing: string[]): Message {
  const { author } = said;
  const isNew = BigInt(said.id) > BigInt(memory.historyEnd ?? "0");
  const isNamed = isNew && !said.webhook_id && config.people.includes(author.id);
  const own = clean(said, said.content);
  const text = [own, ...extras(said).map((line) => clean(said, line)), ...missing].filter(Boolean).join("\n");
  const name = oneLine(author.global_name || author.username, 40);
  const authorKind = isNamed ? "named in the config" : "a guest, who cannot ask for work";
  const who = `${JSON.stringify(name)} (${author.id}, ${authorKind})`;
  const body = `${heading(said.id, who)}\n${text || (said.attachments.length > 0 ? "" : NO_TEXT)}`;
  const message = { type: "message", from: SENDER, to: [ALL], subject: `${name} on Discord`, body } satisfies Message;
  if (!isNamed) return message;

  const called = [...said.content.matchAll(/(?<![\w<@])@([\p{L}\p{N}][\p{L}\p{M}\p{N}_-]*)/gu)];
  const agents = [...new Set(called.map(([, name = ""]) => readName(name)))].filter((name) =>
    isActive(settings.team, name),
  );
  const title = oneLine(/^task:(.*)/i.exec(own)?.[1] ?? "", 200);
  if (title) return { ...message, type: "task-create", subject: title, assignee: agents[0] };
  return agents.length > 0 ? { ...message, to: agents } : message;
}

/** What a message holds besides its own words. */
function extras({
  referenced_message,
  message_snapshots = [],
  embeds = [],
  sticker_items = [],
  poll,
}: APIMessage): string[] {
  return [
    ...(referenced_message ? [`(In reply to: ${oneLine(referenced_message.content, 80)})`] : []),
    ...message_snapshots.map(({ message }) => `Forwarded: ${message.content}`),
    ...embeds.map(({ title, description }) => [title, description].filter(Boolean).join(": ")),
    ...sticker_items.map(({ name }) => `Sticker: ${name}`),
    ...(poll
      ? [`Poll: ${poll.question.text} (${poll.answers.map(({ poll_media }) => poll_media.text).join(", ")})`]
      : []),
  ];
}

function clean({ mentions = [] }: APIMessage, text: string): string {
  const named = text.replaceAll(/<@!?(\d+)>/g, (mark, id) => {
    const user = mentions.find((user) => user.id === id);
    return user ? `@${user.global_name || user.username}` : mark;
  });
  return redact(plainText(named)).trim();
}
