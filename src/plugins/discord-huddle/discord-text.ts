import { oneLine, plainText } from "../../core/protocol/text/plain-text.ts";
import { redact } from "../../system/secrets/redact.ts";

const LONGEST_MESSAGE = 2000;

/** Redacts secrets, and escapes whatever Discord would read as formatting, a masked link or a mention. */
export const literal = (text: string): string =>
  redact(plainText(text)).replaceAll(/[\\*_~`|[\]<>@]|(?<=^[ \t]*)[#-]/gm, "\\$&");

export const bold = (text: string): string => `**${literal(oneLine(redact(text), 200))}**`;

/** Pieces that each fit one message. A cut falls at a line's end or a space if it can, and never in a character or an escape. */
export function pieces(text: string): string[] {
  const found: string[] = [];
  for (let rest = text.trim(); rest !== ""; ) {
    const end = rest.length <= LONGEST_MESSAGE ? rest.length : cutIn(rest.slice(0, LONGEST_MESSAGE));
    found.push(rest.slice(0, end).trimEnd());
    rest = rest.slice(end).trimStart();
  }
  return found;
}

function cutIn(start: string): number {
  const gap = [start.lastIndexOf("\n"), start.lastIndexOf(" ")].find((at) => at > LONGEST_MESSAGE / 2);
  const endsMidway = /[\ud800-\udbff]$|(?<!\\)(?:\\\\)*\\$/.test(start);
  return gap ?? start.length - Number(endsMidway);
}
