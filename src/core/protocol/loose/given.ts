import { meansNone } from "../names.ts";
import { dataOf, fromJson, isRecord, withinLimits } from "./data.ts";
import { itemsOf } from "./items.ts";
import { Misread } from "./misread.ts";
import { commaParts } from "./scan.ts";
import { textOf } from "./text.ts";
import { Written, written } from "./written.ts";

// A field's value is either `Written` (raw text from a file) or a value from a tool call or an option. These readers
// take both.

/** Free text, kept exactly. A list becomes bullets. */
export function prose(value: unknown): string {
  if (value instanceof Written) return textOf(value, "literal");
  if (Array.isArray(value)) return withItems(value, (item) => `- ${scalar(item)}`).join("\n");
  return scalar(value);
}

/** A name, an id or a fixed word. */
export function token(value: unknown): string {
  if (value instanceof Written) return textOf(value, "comments").trim();
  return scalar(Array.isArray(value) && value.length === 1 ? value[0] : value).trim();
}

/** A list, or one text with commas. */
export function tokens(value: unknown): string[] {
  const items = listed(value);
  if (items) return withItems(items, (item) => (item instanceof Written ? textOf(item, "comments") : scalar(item)));
  const text = token(value);
  if (text.startsWith("[") && !text.includes("]")) throw new Misread("its [ is not closed.");
  if (meansNone(text)) return [];
  const { source } = written([], 1);
  const parts = text.split("\n").flatMap((line) => commaParts(line));
  return parts.map((part) => textOf(new Written(part.text, [], 1, source), "literal"));
}

/** The items of a value that is a list, or the text of one. */
export function listed(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  if (value instanceof Written) return itemsOf(value);
  return typeof value === "string" ? itemsOf(written(value.split(/\r?\n/), 1)) : undefined;
}

/** JSON data. A string from a tool call or an option may be the text of it. */
export function data(value: unknown): unknown {
  if (value instanceof Written) return dataOf(value);
  return withinLimits(typeof value === "string" ? (fromJson(value) ?? { data: value }).data : value);
}

export function record(value: unknown): Record<string, unknown> {
  const found = data(value);
  const object = typeof found === "string" ? data(found) : found;
  if (isRecord(object)) return object;
  throw new Misread('it must be a JSON object, such as {"type": "string"}.');
}

export const isNull = (value: unknown): boolean =>
  value instanceof Written ? /^(?:null|~)$/i.test(value.head) && value.rest.length === 0 : value === null;

const withItems = (items: unknown[], read: (item: unknown) => string): string[] =>
  items.filter((item) => !(item instanceof Written ? item.isBlank : item === null)).map(read);

function scalar(value: unknown): string {
  if (value === null) return "";
  if (typeof value === "object") throw new Misread("it must be text, not a list or an object.");
  return String(value);
}
