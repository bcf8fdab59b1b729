import { markdownLines } from "./markdown.ts";
import type { ItemState } from "./plan.ts";

/** The part of a document under one heading. */
export interface Section {
  /** Its own heading last, after those above it. */
  headings: string[];
  /** What it says besides its boxes, with its heading. */
  prose: string[];
  parent?: Section;
}

/** An item with a checkbox. */
export interface Box {
  state: ItemState;
  text: string;
  /** The lines that are indented under it, with any further boxes. */
  below: string[];
  section: Section;
  /** The line that introduces its list, such as `Done when:`. */
  label?: string;
}

const BOX = /^(\s*)(?:(?:[-*+•◦–]|\d+[.)])\s*)?(?:\\?\[\s*([xX✓✔✅~/-]?)\ufe0f?\s*\\?\](?![(:])\*?|([☐☑☒]))\s*(\S.*)$/u;
const LIST_ITEM = /^\s*(?:[-*+•]|\d+[.)])\s/;

export const indentOf = (line: string): number => (/^\s*/.exec(line)?.[0] ?? "").replaceAll("\t", "    ").length;

/** A document's outermost boxes, and its sections. The open boxes under a ticked one count as outermost. */
export function outlineOf(text: string, isAside: (box: Box) => boolean): { boxes: Box[]; sections: Section[] } {
  let section: Section = { headings: [], prose: [] };
  const sections = [section];
  const above: { level: number; section: Section }[] = [];
  const boxes: Box[] = [];
  let current: { box: Box; indent: number } | undefined;
  let label: string | undefined;
  let afterBlank = false;

  for (const line of markdownLines(text)) {
    if (line.kind === "comment") continue;
    const isBlank = line.text.trim() === "";
    const indent = indentOf(line.text);
    const match = line.kind === "text" ? BOX.exec(line.text) : null;
    const wraps =
      line.kind === "text" && !afterBlank && !match && !LIST_ITEM.test(line.text) && !/^\W*$|:\W*$/.test(line.text);
    // One stray space does not nest an item.
    const isUnder = current && (isBlank || wraps || indent > current.indent + (match ? 1 : 0));
    afterBlank = isBlank;

    if (line.kind === "heading") {
      while ((above.at(-1)?.level ?? 0) >= line.level) above.pop();
      const parent = above.at(-1)?.section;
      section = { headings: [...(parent?.headings ?? []), line.title], prose: [line.text], parent };
      sections.push(section);
      above.push({ level: line.level, section });
      current = label = undefined;
    } else if (current && isUnder && !(match && current.box.state === "finished")) {
      current.box.below.push(line.text);
    } else if (match) {
      const [, , mark = "", symbol, words = ""] = match;
      const box: Box = { state: stateOfMark(symbol ?? mark, words), text: words.trim(), below: [], section, label };
      current = isAside(box) ? undefined : { box, indent };
      if (current) boxes.push(box);
      else section.prose.push(line.text);
    } else {
      section.prose.push(line.text);
      current = undefined;
      if (!isBlank && indent === 0) label = line.text.trim();
    }
  }
  return { boxes, sections };
}

function stateOfMark(mark: string, words: string): ItemState {
  if (/^[xX✓✔✅☑☒]$/u.test(mark)) return "finished";
  return mark === "-" || /^~~.*~~\s*(?:[(–—-].*)?$/.test(words) ? "dropped" : "open";
}

/** What a document says besides its boxes. A heading that stood only over boxes is left out. */
export function proseOf(sections: Section[]): string {
  const kept = new Set<Section>();
  for (const section of sections) {
    const hasText = section.prose.slice(section.headings.length > 0 ? 1 : 0).some((line) => /[^\s=-]/.test(line));
    if (hasText) for (let each: Section | undefined = section; each; each = each.parent) kept.add(each);
  }
  return sections
    .flatMap((section) => (kept.has(section) ? section.prose : []))
    .join("\n")
    .replace(/\n\s*\n/g, "\n\n")
    .trim();
}
