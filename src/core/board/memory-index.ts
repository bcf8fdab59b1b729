import { USER } from "../protocol/message/message.ts";
import type { Memory } from "./state.ts";

export const MEMORY_INDEX = "memory/MEMORY.md";

const TITLE = "# Team memory";
const NOTE = "<!-- The bot keeps the numbered entries: see rounds memory. Lines that you add count as yours. -->";
const HEADINGS = { user: "## From the user", agents: "## From the agents" };

export const isUsers = ({ from }: Memory): boolean => from === USER;

export function renderIndex(entries: Memory[]): string {
  const line = ({ id, topic, from, subject, file }: Memory): string =>
    `- [${id}](${file}) ${topic}${from === USER ? "" : `, ${from}`}: ${subject}`;
  const part = (heading: string, own: Memory[]): string[] =>
    own.length > 0 ? [[heading, ...own.map(line)].join("\n")] : [];
  const agents = entries.filter((entry) => !isUsers(entry));
  const parts = [...part(HEADINGS.user, entries.filter(isUsers)), ...part(HEADINGS.agents, agents)];
  return `${[`${TITLE}\n${NOTE}`, ...parts].join("\n\n")}\n`;
}

/** What the user has typed into the index. */
export function ownNotes(index = ""): string {
  const fixed = [TITLE, NOTE, ...Object.values(HEADINGS)];
  const lines = index.replace(/^\ufeff/, "").split(/\r?\n/);
  const own = lines.filter((line) => !fixed.includes(line.trim()) && !/^- \[M-\d+\]\(/.test(line));
  return own
    .join("\n")
    .replaceAll(/\n{3,}/g, "\n\n")
    .trim();
}

/** The new index, with the user's lines from the old one. */
export function withOwnNotes(index: string, old?: string): string {
  const notes = ownNotes(old);
  return notes ? index.replace(NOTE, () => `${NOTE}\n\n${notes}`) : index;
}
