import { splitKey } from "../loose/entries.ts";
import { ITEM } from "../loose/items.ts";
import { inside } from "../loose/scan.ts";
import { hasContent, indentOf, type Written, written } from "../loose/written.ts";
import { itemKey } from "./message-keys.ts";

const OPENING = /^[ \t]{0,3}tasks[ \t]*:[ \t]*(?:#.*|(\[.*))?$/im;
const FENCE = /^\s*(?:```|~~~)/;

/** Splits a body into its `tasks:` list and the prose around it. */
export function batchList(body: string): { list: Written; prose: string } | undefined {
  if (!OPENING.test(body)) return undefined;
  const lines = body.split("\n");
  for (const [start, line] of lines.entries()) {
    const opening = OPENING.exec(line);
    if (!opening) continue;
    const found = opening[1] ? flowList(opening[1], lines.slice(start + 1)) : blockList(lines, start);
    if (found) return { list: written(found.list, 1), prose: joinProse(lines.slice(0, start), found.after) };
    if (opening[1]) break;
  }
  return undefined;
}

interface Parted {
  list: string[];
  after: string[];
}

function flowList(head: string, below: string[]): Parted | undefined {
  const end = below.findIndex((line) => !/^[\s\]]/.test(line));
  const list = [head, ...below.slice(0, end < 0 ? below.length : end)];
  return inside(list.join("\n"), "[]")?.trim() ? { list, after: below.slice(list.length - 1) } : undefined;
}

function blockList(lines: string[], start: number): Parted | undefined {
  let next = start + 1;
  while (next < lines.length && !hasContent(lines[next] ?? "")) next++;
  const first = lines[next] ?? "";
  // A capitalised "Tasks:" above plain bullets is prose that lists one task's steps, and not a batch.
  if (!ITEM.test(first) || !(lines[start]?.startsWith("tasks") || hasFields(first))) return undefined;
  const margin = indentOf(first);
  const parted: Parted = { list: [], after: [] };
  let [inList, afterBlank] = [true, false];
  for (const line of lines.slice(next)) {
    const indent = indentOf(line);
    if (/^ {0,3}([-*_])(?: ?\1){2,} *$/.test(line) && indent <= margin) inList = false;
    else if (ITEM.test(line) && indent <= margin + 1) {
      const apart = indent < margin || (margin === 0 && afterBlank && (hasFields(first) || line[0] !== first[0]));
      inList = hasFields(line, inList ? undefined : "title") || (inList && !apart);
    } else if (line.trim() !== "" && indent <= margin && !/^\s+#/.test(line)) inList = false;
    afterBlank = line.trim() === "";
    (inList ? parted.list : parted.after).push(line);
  }
  return parted;
}

function hasFields(line: string, only?: string): boolean {
  const text = line.replace(ITEM, "");
  const key = itemKey(splitKey(text.replace(/^(?:&\S+ *)?\{? */, ""), itemKey)?.[0] ?? "");
  return only ? key === only || key === "key" : key !== undefined || text === "";
}

/** A code fence around the list goes with it. */
function joinProse(before: string[], after: string[]): string {
  const fenced = FENCE.test(before.at(-1) ?? "") && FENCE.test(after[0] ?? "");
  const parts = fenced ? [before.slice(0, -1), after.slice(1)] : [before, after];
  return parts
    .map((part) => part.join("\n").trim())
    .filter(Boolean)
    .join("\n\n");
}
