import { MAX_BATCH_TASKS } from "../limits.ts";
import { isRecord } from "../loose/data.ts";
import { entriesOf, splitKey } from "../loose/entries.ts";
import { isNull, listed, prose, token } from "../loose/given.ts";
import { asMap } from "../loose/items.ts";
import { Misread } from "../loose/misread.ts";
import { hasContent, Written } from "../loose/written.ts";
import type { NewTask } from "../task.ts";
import { cite } from "../text/plain-text.ts";
import { didYouMean, nearMiss } from "../text/suggest.ts";
import { type Context, readField } from "./field-readers.ts";
import { knownFields, type Pair } from "./known-fields.ts";
import { ITEM_KEYS, itemKey } from "./message-keys.ts";
import { describeWarning, type Warning } from "./warning.ts";

/** The tasks of a batch, or nothing for an empty list. An item that cannot be made becomes a warning. */
export function readBatch(value: unknown, context: Context, strict: boolean): NewTask[] | undefined {
  const items = isNull(value) ? [] : listed(value);
  if (!items) throw new Misread('tasks must be a list, with "- title: …" for each task.');
  if (items.length > MAX_BATCH_TASKS) {
    throw new Misread(`the batch has ${items.length} tasks, and the limit is ${MAX_BATCH_TASKS}. Send it in parts.`);
  }
  const tasks: NewTask[] = [];
  const refusals: Warning[] = [];
  for (const [index, item] of items.entries()) {
    const warnings: Warning[] = [];
    const label = (): string => `item ${index + 1}${describe(item)}`;
    try {
      tasks.push(readItem(item, { ...context, warn: (warning) => warnings.push(warning) }, strict));
      if (warnings.length > 0) context.warn({ kind: "in-item", item: label(), warnings });
    } catch (error) {
      if (!(error instanceof Misread)) throw error;
      refusals.push({ kind: "task-refused", item: label(), reason: error.message });
    }
  }
  if (tasks.length === 0 && refusals.length > 0) throw new Misread(refusals.slice(0, 5).map(describeWarning).join(" "));
  for (const refusal of refusals) context.warn(refusal);
  return tasks.length > 0 ? tasks : undefined;
}

function readItem(item: unknown, context: Context, strict: boolean): NewTask {
  const slips: string[] = [];
  const fields = knownFields(pairsOf(item), itemKey, (key) => {
    const hint = didYouMean(key, ITEM_KEYS);
    if (strict) throw new Misread(`${cite(key)} is not a field of a task.${hint}`);
    slips.push(hint);
    context.warn({ kind: "unknown-field", field: key, of: "task", known: ITEM_KEYS });
  });
  const task: Record<string, unknown> = {};
  for (const [key, value] of fields) {
    const read = readField(key, value, context);
    if (read !== undefined) task[key] = read;
  }
  if (!token(task.title ?? "")) throw new Misread(`it has no title.${slips.find(Boolean) ?? ""}`);
  return task as NewTask;
}

function pairsOf(item: unknown): Pair[] {
  if (!(item instanceof Written)) return isRecord(item) ? Object.entries(item) : [["title", item]];
  const pairs = (map: Written): Pair[] => entriesOf(map, itemKey).map(({ key, value }) => [key, value]);
  const keyOf = (line: string): string => splitKey(line.trim(), itemKey)?.[0] ?? "";
  const first = keyOf(item.head);
  const below = item.rest.map((line) => itemKey(keyOf(line)));
  const named = itemKey(first) || first === "<<" || below.includes("title") || nearMiss(first, ["title"]);
  if (named || /^\{.*:|^\{?$/.test(item.head.slice(0, 200)) || !hasContent(item.head.replace(/^#\S/, "x")))
    return pairs(asMap(item));
  // The item starts with its title alone, which may hold a colon.
  if (!below.some(Boolean)) return [["title", item]];
  const title = new Written(item.head.replace(/:$/, ""), [], item.line, item.source);
  return [["title", title], ...pairs(new Written("", item.rest, item.line, item.source))];
}

function describe(item: unknown): string {
  const title = isRecord(item) && !(item instanceof Written) ? item.title : item;
  if (!(title instanceof Written) && typeof title !== "string") return "";
  const text = title instanceof Written ? title.head.replace(/^title:/i, "") : prose(title);
  return text.trim() ? ` (${cite(text)})` : "";
}
