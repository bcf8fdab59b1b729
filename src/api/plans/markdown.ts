import markdownIt from "markdown-it";
import { parseDocument } from "yaml";
import { isRecord } from "../../core/protocol/loose/data.ts";
import { frontMatter } from "../../core/protocol/text/front-matter.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";

const TITLE_LENGTH = 100;

export type MarkdownLine =
  | { kind: "heading"; text: string; level: number; title: string }
  /** `literal` is a line of fenced code, or the rule under a heading. */
  | { kind: "text" | "literal" | "comment"; text: string };

let parser: markdownIt | undefined;

/** The lines of a document, each with its role. */
export function markdownLines(text: string): MarkdownLine[] {
  const lines = text.split("\n").map((line): MarkdownLine => ({ kind: "text", text: line }));
  parser ??= markdownIt({ html: true }).disable(["inline", "code"]);
  const tokens = parser.parse(text.replaceAll("\u00a0", " "), {});
  for (const [n, { type, map, tag, content, level }] of tokens.entries()) {
    const isHeading = type === "heading_open" && level === 0;
    const isComment = type === "html_block" && /^<!--(?:(?!-->).)*-->$/s.test(content.trim());
    if (!map || !(isHeading || isComment || type === "fence")) continue;
    const [first, end] = map;
    for (let at = first; at < end; at++)
      lines[at] = { kind: isComment ? "comment" : "literal", text: lines[at]?.text ?? "" };
    const title = tokens[n + 1]?.content ?? "";
    if (isHeading) lines[first] = { kind: "heading", text: lines[first]?.text ?? "", level: Number(tag[1]), title };
  }
  return lines;
}

/** A document's front matter, with every value as text, and the rest. */
export function splitHeader(text: string): { fields: Record<string, unknown>; body: string } {
  const parts = frontMatter(text);
  if (parts.kind !== "closed") return { fields: {}, body: text };
  // One entry at a time, so that a line which is not YAML, such as `assignee: @bob`, spoils no other.
  const entries = parts.header
    .join("\n")
    .split(/\n(?=[\w-]+:)/)
    .flatMap(readEntry);
  return entries.length > 0 ? { fields: Object.fromEntries(entries), body: parts.body } : { fields: {}, body: text };
}

function readEntry(entry: string): [string, unknown][] {
  const [, key, rest = ""] = /^\s*([\w-]+):(.*)$/s.exec(entry) ?? [];
  if (!key) return [];
  // Most values are plain words, and a folder may hold hundreds of files.
  if (/^[ \w.-]*$/.test(rest) || (/^title$/i.test(key) && !/^\s*["'|>]/.test(rest)))
    return [[key.toLowerCase(), rest.trim()]];
  const document = parseDocument(`${key}: ${rest}`, { schema: "failsafe" });
  const parsed: unknown = document.errors.length === 0 && document.toJS();
  return [[key.toLowerCase(), isRecord(parsed) ? parsed[key] : rest.trim()]];
}

/** A line of Markdown as a task's title: without emphasis and links' addresses, and cut to length. */
export const asTitle = (text: string): string =>
  oneLine(
    oneLine(text, 10 * TITLE_LENGTH)
      .replace(/(?<![\w/*])\*\*([^\s*/](?:.*?[^\s/])?)\*\*(?![\w/])/g, "$1")
      .replace(/\[([^[\]]+)\]\([^()\s]+\)/g, "$1"),
    TITLE_LENGTH,
  );

/** The title in a document's front matter, or else its first line that says something. */
export function titleOf(text: string): string | undefined {
  if (!text.includes("\n")) return oneLine(text.replace(/^#+\s+/, ""), TITLE_LENGTH) || undefined;
  const { fields, body } = splitHeader(text);
  const named = (...keys: string[]): string | undefined =>
    keys.map((key) => fields[key]).find((value): value is string => typeof value === "string" && value !== "");
  const said = markdownLines(body).flatMap((line) => {
    if (line.kind !== "text" && line.kind !== "heading") return [];
    const words = line.kind === "heading" ? line.title : line.text.replace(/^\s*(?:#+|>|[-*+] (?:\[.\])?)\s*/, "");
    const shown = /^\s*(?:<|\[?!\[)/.test(words) ? words.replace(/<[^<>]*>|\[?!\[.*\)/g, "") : words;
    return /[\p{L}\p{N}]/u.test(shown) && !SECTION_NAME.test(shown) ? [shown] : [];
  });
  const title = named("title") ?? said[0] ?? named("name", "description");
  return title && asTitle(title);
}

/** Headings of templates, which name no work. */
const SECTION_NAME = /^\W*(?:goal|task|summary|description|overview|context|background|problem)\W*$/i;
