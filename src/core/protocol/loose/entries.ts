import { cite } from "../text/plain-text.ts";
import { Misread } from "./misread.ts";
import { commaParts, inside, QUOTED, withoutComment } from "./scan.ts";
import { unquote } from "./text.ts";
import { type Entry, hasContent, indentOf, Written } from "./written.ts";

/** Returns something for a key that the reader expects here. */
export type Known = (key: string) => unknown;

const QUOTED_KEY = new RegExp(String.raw`^(${QUOTED})\s*:`);
const BULLET = /^-(?:\s|$)/;

/** The value as a map, in block or flow style. A `known` key is found even if it is indented badly or has no space after it. */
export function entriesOf(value: Written, known: Known = () => false): Entry[] {
  const found = ownEntries(value, known);
  const entries = found.map((entry) => ({ ...entry, value: value.source.resolve(entry.value) }));
  if (!entries.some(({ key }) => key === "<<")) return entries;
  const own = entries.filter(({ key }) => key !== "<<");
  const merged = entries.flatMap((entry) =>
    entry.key === "<<" ? (entry.value.parsed?.items ?? [entry.value]).flatMap((map) => ownEntries(map, known)) : [],
  );
  const keys = new Set(own.map(({ key }) => key));
  // Of several merged maps, the first to have a key wins.
  return [...merged.filter(({ key }) => !keys.has(key) && keys.add(key)), ...own];
}

const ownEntries = (value: Written, known: Known): Entry[] =>
  value.parsed?.entries ?? flowEntries(value, known) ?? blockEntries(value, known);

/** The key that a line starts with, and what follows its colon. */
export function splitKey(line: string, known: Known): [key: string, head: string] | undefined {
  const quoted = QUOTED_KEY.exec(line);
  if (quoted) return [unquote(quoted[1] ?? ""), line.slice(quoted[0].length).trim()];
  const first = line.search(/[:：]/);
  if (first < 1 || BULLET.test(line)) return undefined;
  // `test:unit: npm test` has a colon in its key.
  const spaced = known(line.slice(0, first)) ? first : line.search(/:(?:\s|$)/);
  const colon = spaced < 0 ? first : spaced;
  return [line.slice(0, colon).trim(), line.slice(colon + 1).trim()];
}

function flowEntries(value: Written, known: Known): Entry[] | undefined {
  if (!(value.head || value.rest[0]?.trimStart())?.startsWith("{")) return undefined;
  const inner = inside(value.raw, "{}");
  if (inner === undefined) throw new Misread("this { is not closed, or text follows its }.", value.line);
  return commaParts(inner).map(({ text, below }) => {
    const line = value.line + below + (value.head ? 0 : 1);
    const [key, raw] = splitKey(text, known) ?? notAnEntry(text, line);
    const [head = "", ...rest] = raw.split("\n");
    return { key, line, value: new Written(head, rest, line, value.source) };
  });
}

function blockEntries({ head, rest, line: start, source }: Written, known: Known): Entry[] {
  if (withoutComment(head) !== "") notAnEntry(head, start);
  const entries: Entry[] = [];
  let open: Written | undefined;
  let margin = 0;
  /** Blank lines and comments, which belong to a value only if more of it follows. */
  let held: string[] = [];
  for (const [index, text] of rest.entries()) {
    const indent = indentOf(text);
    const content = text.trim();
    if (content === "" || (content[0] === "#" && !(open && indent > margin && takesHashes(open, content)))) {
      held.push(content === "" ? text : "");
      continue;
    }
    if (open && continues(open, content, indent - margin, known)) {
      for (const skipped of held) open.rest.push(skipped);
      open.rest.push(text);
    } else {
      const line = start + index + 1;
      const [key, after] = splitKey(content, known) ?? notAnEntry(content, line);
      open = new Written(after, [], line, source);
      margin = indent;
      entries.push({ key, line, value: open });
    }
    held = [];
  }
  return entries;
}

/** Whether an indented line that starts with `#` is part of the value: a heading in a block, or `#42` on a wrapped line. */
const takesHashes = ({ head }: Written, content: string): boolean =>
  !hasContent(head) || /^[|>&"']/.test(head) || /^#\d/.test(content);

function continues(open: Written, content: string, deeper: number, known: Known): boolean {
  if (deeper <= 0) return (BULLET.test(content) && !hasContent(open.head)) || /^[\]}]/.test(content);
  if (!hasContent(open.head) || /^[|>&]|^[[{][^\]}]*$|^["'][^"']*$/.test(open.head.slice(0, 200))) return true;
  const key = splitKey(content, known)?.[0];
  return key === undefined || !known(key);
}

function notAnEntry(text: string, line: number): never {
  throw new Misread(`${cite(text)} is not of the form "key: value".`, line);
}
