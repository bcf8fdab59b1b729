import { randomBytes } from "node:crypto";
import { Rejected } from "./channel.ts";
import { pieces } from "./discord-text.ts";
import type { Huddle, Outgoing } from "./huddle.ts";
import { gatherNews } from "./news.ts";

/** Puts the news in the outbox. It needs no connection, so nothing is missed while Discord is out of reach. */
export function fillOutbox(huddle: Huddle): void {
  const contents = gatherNews(huddle).flatMap(pieces);
  huddle.memory.outbox.push(...contents.map((content) => ({ content, nonce: randomBytes(12).toString("hex") })));
  huddle.save();
}

/** Posts the outbox in order, and returns how many messages went. */
export async function emptyOutbox(huddle: Huddle): Promise<number> {
  const { channel, memory } = huddle;
  let newest: string | undefined;
  let count = 0;
  for (let item = memory.outbox[0]; item; item = memory.outbox[0]) {
    try {
      if (!(await hasArrived(huddle, item))) {
        newest ??= (await channel.newest(1))[0] ?? "0";
        item.triedAfter = newest;
        huddle.save();
        newest = await channel.post(item.content, item.nonce);
        count++;
      }
    } catch (error) {
      // The server's moderation rules may block a text. It must not hold up those behind it.
      if (!(error instanceof Rejected)) throw error;
      process.stderr.write(`${error.message}\n`);
      process.exitCode = 1;
    }
    memory.outbox.shift();
    huddle.save();
  }
  return count;
}

/**
 * Discord forgets a nonce after some minutes, so search the channel for a message that an earlier sync may have sent.
 */
async function hasArrived({ channel, memory }: Huddle, { content, triedAfter }: Outgoing): Promise<boolean> {
  if (triedAfter === undefined) return false;
  memory.self ??= await channel.ownId();
  for await (const said of channel.after(triedAfter))
    if (said.author.id === memory.self && lettersOf(said.content) === lettersOf(content)) return true;
  return false;
}

/** Discord may strip other characters from what it is sent. */
const lettersOf = (text: string): string => text.replaceAll(/[^\p{L}\p{N}]/gu, "");
