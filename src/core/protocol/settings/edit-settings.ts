import { Failure } from "../failure.ts";
import { entriesOf } from "../loose/entries.ts";
import { itemsOf } from "../loose/items.ts";
import { Misread } from "../loose/misread.ts";
import { withoutComment } from "../loose/scan.ts";
import { textOf } from "../loose/text.ts";
import { type Entry, hasContent, indentOf, type Written, written } from "../loose/written.ts";
import { frontMatter } from "../text/front-matter.ts";
import { cleanLineEnds } from "../text/plain-text.ts";
import { squash } from "../text/words.ts";
import { yamlEntry, yamlText } from "../text/write-yaml.ts";
import { settingsLines } from "./read-settings.ts";

/** Sets one value, or removes it if it is `undefined`. Comments, line ends and all other settings stay as they are. */
export function setConfigValue(text: string, path: string[], value: unknown): string {
  return editing(text, "bot/config.yaml", (clean) => {
    const lines = clean === "" ? [] : clean.replace(/\n$/, "").split("\n");
    return [...set(lines, path, value), ""].join("\n");
  });
}

/** The same for the front matter of a `role.md`, which is added if there is none. */
export function setRoleValue(text: string, key: string, value: unknown): string {
  return editing(text, "role.md", (clean) => {
    const parts = frontMatter(clean);
    if (parts.kind === "open") throw new Misread("the front matter is not closed. End it with a --- line.");
    if (parts.kind === "none") return value === undefined ? clean : `---\n${yamlEntry(key, value, 0)}---\n\n${clean}`;
    const lines = clean.split("\n");
    const start = parts.line - 1;
    return [
      ...lines.slice(0, start),
      ...set(parts.header, [key], value),
      ...lines.slice(start + parts.header.length),
    ].join("\n");
  });
}

export function writeRole(fields: Record<string, unknown>, body: string): string {
  const entries = Object.entries(fields).map(([key, value]) => (value === undefined ? "" : yamlEntry(key, value, 0)));
  return `---\n${entries.join("")}---\n${body.trim() && `\n${body.trim()}\n`}`;
}

function editing(text: string, place: string, edit: (clean: string) => string): string {
  try {
    const edited = edit(cleanLineEnds(text));
    return (
      (text.startsWith("\ufeff") ? "\ufeff" : "") + (text.includes("\r\n") ? edited.replaceAll("\n", "\r\n") : edited)
    );
  } catch (error) {
    throw error instanceof Misread ? new Failure(`${place}: ${error.message}`) : error;
  }
}

/** `lines` hold one map, whose keys are indented by `margin` if it has none yet. */
function set(lines: string[], path: string[], value: unknown, margin = 0): string[] {
  const [key = "", ...below] = path;
  const plain = settingsLines(lines.join("\n"));
  const entries = entriesOf(written(plain, 1));
  const first = plain.find(hasContent);
  if (first?.trimStart().startsWith("{")) return set(asBlock(entries, indentOf(first)), path, value, margin);
  const indent = first === undefined ? margin : indentOf(first);
  const entry =
    entries.find((found) => found.key === key) ?? entries.find((found) => squash(found.key) === squash(key));
  if (!entry) {
    const end = lines.at(-1) === "..." ? lines.length - 1 : lines.length;
    return value === undefined ? lines : lines.toSpliced(end, 0, ...fresh(path, value, indent));
  }
  const length = 1 + (entry.value.line === entry.line ? entry.value.rest.length : 0);
  const old = lines.slice(entry.line - 1, entry.line - 1 + length);
  const changed = below.length > 0 ? within(old, entry, below, value, indent) : replaced(old, entry, value, indent);
  return lines.toSpliced(entry.line - 1, length, ...changed);
}

function within(old: string[], entry: Entry, path: string[], value: unknown, indent: number): string[] {
  const head = withoutComment(entry.value.head);
  if (!hasContent(head)) return [old[0] ?? "", ...set(old.slice(1), path, value, indent + 2)];
  const children = /^(?:null|~)$/i.test(head) ? [] : asBlock(entriesOf(entry.value), indent + 2);
  return [keyLine(entry.key, indent) + comment(old[0] ?? "", entry.value), ...set(children, path, value, indent + 2)];
}

function replaced(old: string[], entry: Entry, value: unknown, indent: number): string[] {
  if (value === undefined) return [];
  const items = withoutComment(entry.value.head) === "" ? itemsOf(entry.value) : undefined;
  if (items?.[0] && extendsList(value, items)) {
    const dash = `${" ".repeat(indentOf(old[items[0].line - entry.line] ?? ""))}- `;
    return [...old, ...value.slice(items.length).map((item) => dash + yamlText(item))];
  }
  const [first = "", ...rest] = fresh([entry.key], value, indent);
  const isText = /^[|>]/.test(entry.value.head);
  const comments = isText ? [] : old.slice(1).filter((line) => line.trimStart().startsWith("#"));
  return [
    ...comments.map((line) => " ".repeat(indent) + line.trim()),
    first + comment(old[0] ?? "", entry.value),
    ...rest,
  ];
}

const extendsList = (value: unknown, items: Written[]): value is string[] =>
  Array.isArray(value) &&
  value.every((item) => typeof item === "string") &&
  items.every((item, index) => textOf(item, "comments") === value[index]);

function fresh([key = "", ...below]: string[], value: unknown, indent: number): string[] {
  if (below.length === 0) return yamlEntry(key, value, indent).slice(0, -1).split("\n");
  return [keyLine(key, indent), ...fresh(below, value, indent + 2)];
}

const keyLine = (key: string, indent: number): string => yamlEntry(key, null, indent).slice(0, -" null\n".length);

const asBlock = (entries: Entry[], indent: number): string[] =>
  entries.map(
    ({ key, value }) => `${keyLine(key, indent)} ${[value.head, ...value.rest.map((line) => line.trim())].join(" ")}`,
  );

/** The comment at the end of an entry's first line, with the space before it. */
function comment(line: string, { head }: Written): string {
  const text = head.slice(withoutComment(head).length).trim();
  return text && line.slice(line.slice(0, line.lastIndexOf(text)).trimEnd().length);
}
