import { MAX_MESSAGE_BYTES, TOO_LARGE } from "../limits.ts";
import { entriesOf } from "../loose/entries.ts";
import { Misread } from "../loose/misread.ts";
import { written } from "../loose/written.ts";
import { frontMatter } from "../text/front-matter.ts";
import { cleanFile } from "../text/plain-text.ts";
import { readFileName } from "./file-name.ts";
import type { Reading } from "./message.ts";
import { messageKey } from "./message-keys.ts";
import { fault, readPairs } from "./read-fields.ts";

const NOT_TEXT = "it is not UTF-8 text. Save it as UTF-8.";
const HEADER_FORM = 'Start it with a --- line, lines such as "subject: Hello", and another --- line.';
const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Reads a message's file, and never throws. `name` is the file's name without its room. */
export function readMessage(bytes: Uint8Array, file: { name: string }): Reading {
  const { at, sender } = readFileName(file.name);
  const refuse = (reason: string): Reading => fault(new Misread(reason), sender);
  const unfinished = (reason: string): Reading => ({ ...fault(new Misread(reason), sender), partial: true });
  const unreadable = (reason: string): Reading & { kind: "fault" } => ({
    ...fault(new Misread(reason), sender),
    unreadable: true,
  });

  if (bytes.length > MAX_MESSAGE_BYTES) return unreadable(TOO_LARGE);
  const text = decode(bytes);
  if (text === undefined)
    return endsMidCharacter(bytes) ? { ...unreadable(NOT_TEXT), partial: true } : unreadable(NOT_TEXT);
  if (text.includes("\0")) return unreadable(NOT_TEXT);

  const parts = frontMatter(text);
  if (parts.kind === "open") return unfinished("its header is not closed. End it with a --- line.");
  if (parts.kind === "none") {
    if (text.trim() === "") return unfinished("it is empty.");
    return (/^--?$/.test(text.trim()) ? unfinished : refuse)(`it has no header. ${HEADER_FORM}`);
  }
  try {
    const entries = entriesOf(written(parts.header, parts.line), messageKey);
    if (entries.length > 0 && !entries.some(({ key }) => messageKey(key))) {
      return refuse(`its header has no field of a message. ${HEADER_FORM}`);
    }
    return readPairs(
      entries.map(({ key, value }) => [key, value]),
      { body: parts.body, sender, at },
    );
  } catch (error) {
    return fault(error, sender);
  }
}

function decode(bytes: Uint8Array): string | undefined {
  try {
    return cleanFile(utf8.decode(bytes));
  } catch {
    return undefined;
  }
}

function endsMidCharacter(bytes: Uint8Array): boolean {
  return !new TextDecoder().decode(bytes, { stream: true }).includes("\ufffd");
}
