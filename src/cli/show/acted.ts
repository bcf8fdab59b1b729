import type { Acted } from "../../api/messages/act.ts";
import { print, warn } from "../terminal.ts";

/** Prints the bot's reply to a command's message. */
export function printActed({ file, events, notes }: Acted): void {
  warn(notes);
  const sender = events.find((event) => event.kind === "message-folded")?.from;
  const replies = events.flatMap((event) => (event.kind === "notice" && event.to === sender ? [event.text] : []));
  print(replies.length > 0 ? replies : `Posted as ${file}.`);
}
