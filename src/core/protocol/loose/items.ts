import { cite } from "../text/plain-text.ts";
import { Misread } from "./misread.ts";
import { commaParts, inside, withoutComment } from "./scan.ts";
import { hasContent, indentOf, Written } from "./written.ts";

export const ITEM = /^\s*(?:[-*+•]|\d{1,4}[.)])(?:\s+|$)/;

/** The value as a list in block or flow style, or nothing if it is neither. */
export function itemsOf(value: Written): Written[] | undefined {
  return (value.parsed?.items ?? flowItems(value) ?? blockItems(value))?.map((item) => value.source.resolve(item));
}

/** A list's item as a value that can hold entries: the first of them stands on the line of the dash. */
export function asMap(item: Written): Written {
  if (item.parsed?.entries || !hasContent(item.head) || item.head.startsWith("{")) return item;
  const margin = " ".repeat(item.column);
  return new Written("", [margin + item.head, ...item.rest], item.line - 1, item.source);
}

function flowItems(value: Written): Written[] | undefined {
  const inner = inside(value.raw, "[]");
  if (inner === undefined) return undefined;
  return commaParts(inner).map(({ text, below }) => {
    const [head = "", ...rest] = text.split("\n");
    return new Written(head, rest, value.line + below, value.source);
  });
}

function blockItems({ head, rest, line: start, source }: Written): Written[] | undefined {
  if (withoutComment(head) !== "" || !ITEM.test(rest.find(hasContent) ?? "")) return undefined;
  const items: Written[] = [];
  let margin = 0;
  for (const [index, text] of rest.entries()) {
    const open = items.at(-1);
    const bullet = ITEM.exec(text)?.[0];
    const indent = indentOf(text);
    // A dash that is one column off is a typo, not a nested list.
    if (bullet !== undefined && (!open || indent <= margin + 1)) {
      items.push(new Written(text.slice(bullet.length).trim(), [], start + index + 1, source, bullet.length));
      margin = indent;
    } else if (open && (indent > margin || !hasContent(text))) open.rest.push(indent > margin ? text : "");
    else if (hasContent(text)) throw new Misread(`${cite(text)} is in a list, but has no "- ".`, start + index + 1);
  }
  for (const item of items) while (item.rest.at(-1)?.trim() === "") item.rest.pop();
  return items;
}
