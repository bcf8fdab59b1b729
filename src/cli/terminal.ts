import type { Line, Lines, Tone } from "../api/text/lines.ts";
import { plainText } from "../core/protocol/text/plain-text.ts";

const TONES: Record<Tone, number> = { strong: 1, faint: 2, bad: 31, good: 32, notable: 33 };

export function render(lines: Lines): string {
  const coloured = process.stdout.isTTY && process.stdout.hasColors();
  const shown = lines.filter((line): line is Line => line === "" || !!line);
  return shown
    .map((line) => {
      if (typeof line === "string") return plainText(line);
      return coloured ? `\x1b[${TONES[line.tone]}m${plainText(line.text)}\x1b[0m` : plainText(line.text);
    })
    .join("\n");
}

export function print(lines: Lines | string): void {
  const text = render(typeof lines === "string" ? [lines] : lines);
  if (text) process.stdout.write(`${text}\n`);
}

export function warn(texts: string[]): void {
  for (const text of texts) process.stderr.write(`${plainText(text)}\n`);
}

/** Characters that JSON does not escape, and that a terminal would interpret. */
const UNSAFE_IN_JSON = /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Prints what a reading command found: as JSON if that was asked for, and otherwise as `show` words it. */
export function report<T>({ json }: { json?: boolean }, found: T, show: (found: T) => Lines | string): void {
  if (!json) {
    print(show(found));
    return;
  }
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  process.stdout.write(`${JSON.stringify(found, null, 2).replace(UNSAFE_IN_JSON, escaped)}\n`);
}
