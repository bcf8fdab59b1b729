const CSI = String.raw`(?:\x1b\[|\x9b)`;
const SEQUENCE = `${CSI}[0-?]*[ -/]*[@-~]`;
const COMMAND = String.raw`(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x90-\x9f\n]*(?:\x07|\x1b\\|\x9c)`;
const SHORT = String.raw`\x1b[ -/]*[0-~]`;
const CONTROL = String.raw`[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]`;
const HIDDEN = new RegExp([SEQUENCE, COMMAND, SHORT, CONTROL].join("|"), "g");

/** Removes terminal escapes, control characters and overrides of text direction. Newlines and tabs stay. */
export const plainText = (text: string): string => text.replace(HIDDEN, "");

/** Plain text on one line of at most `max` characters, the last being `…` where it was cut. */
export function oneLine(text: string, max = Number.POSITIVE_INFINITY): string {
  const line = plainText(text.replaceAll("\r", " ")).replace(/\s+/g, " ").trim();
  if (line.length <= max) return line;
  const characters = [...line.slice(0, 2 * max + 2)];
  if (characters.length <= max) return line;
  return `${characters
    .slice(0, Math.max(0, max - 1))
    .join("")
    .trimEnd()}…`;
}

/** Quotes untrusted text for an error message. */
export const cite = (text: string): string => `"${oneLine(text, 60)}"`;

const COLOUR = new RegExp(String.raw`${CSI}[\d;]*m`, "g");

/** A file's text without what an editor or a terminal added: a byte-order mark, CR line ends and colour codes. */
export const cleanFile = (text: string): string => cleanLineEnds(text).replace(COLOUR, "");

/** Drops a byte-order mark and makes every line end in LF. */
export const cleanLineEnds = (text: string): string => text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
