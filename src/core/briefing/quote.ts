import type { Task } from "../protocol/task.ts";
import { firstFew } from "../protocol/text/first-few.ts";
import { oneLine, plainText } from "../protocol/text/plain-text.ts";

/** Quotes every line, so that untrusted text cannot pass for a part of the briefing. */
export const quote = (text: string): string => plainText(text).trim().replaceAll(/^/gm, "> ");

/** The start of a text, and how to get the rest if there is more. */
export function clipped(text: string, limit: number, rest: string): string {
  if (text.length <= limit) return quote(text);
  return `${quote(text.slice(0, limit))}\n(${text.length - limit} more characters: ${rest})`;
}

/** A task's title and notes. A goal's notes often begin with its title, or with the line that the title was cut from. */
export function taskText({ title, notes }: Task): string {
  const start = oneLine(title).replace(/…$/, "");
  const first = oneLine(notes?.trim().split("\n")[0] ?? "").replace(/^#+ /, "");
  const repeats = notes && (first === start || (title.endsWith("…") && oneLine(notes).startsWith(start)));
  return repeats ? notes : [title, notes].filter(Boolean).join("\n\n");
}

export const taskLine = ({ id, status, assignee, title }: Task): string =>
  `${id} (${status}, ${assignee || "unassigned"}) ${JSON.stringify(oneLine(title, 80))}`;

/** The first few items, and how many were left out. */
export function shortList<T>(items: T[], limit: number, line: (item: T) => string, rest: string): string {
  return firstFew(
    items,
    limit,
    (item) => `- ${line(item)}`,
    (count) => `(${count} more: ${rest})`,
  ).join("\n");
}

export const section = (title: string, ...parts: (string | false | undefined | null)[]): string => {
  const text = parts.filter(Boolean).join("\n");
  return text && `## ${title}\n${text}`;
};
