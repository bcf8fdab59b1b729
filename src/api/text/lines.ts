export type Tone = "strong" | "faint" | "bad" | "good" | "notable";

/** A tone applies to a whole line, so the text itself can be stripped of every escape sequence. */
export type Line = string | { text: string; tone: Tone };

/** Falsy entries are skipped, so a line can be written as `condition && text`. */
export type Lines = (Line | false | undefined | null)[];

export const toned = (tone: Tone, text: string): Line => ({ text, tone });
