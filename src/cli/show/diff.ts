import { type Lines, toned } from "../../api/text/lines.ts";

const TONE_OF = { "+": "good", "-": "bad", "@": "faint" } as const;

export const showDiff = (diff: string): Lines =>
  diff
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => {
      const tone = TONE_OF[line[0] as keyof typeof TONE_OF];
      return tone ? toned(tone, line) : line;
    });
