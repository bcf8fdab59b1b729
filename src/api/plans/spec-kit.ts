import { asTitle } from "./markdown.ts";
import type { Box, Section } from "./outline.ts";
import { type PlanItem, paragraphs } from "./plan.ts";

/** `T014 [P] [US1] `: the id, then the marks for "parallel" and the user story. */
export const TASK_ID = /^[*`[]*(T\d{3,}[a-z]?(?:\.\d+)?)\b[*`\]:.]*\s*((?:[*`]*\[(?:P|US[\w+, ]*)\][*`]*\s*)*)/;
const DEPENDS = /\b(?:depends on|depends:|blocked by|after)\s+((?:T\d{3,}[a-z]?(?:\s*(?:,|and|&|\+|[-–])\s*)*)+)/gi;

export const isSpecKit = (boxes: Box[]): boolean =>
  2 * boxes.filter(({ text }) => TASK_ID.test(text)).length > boxes.length;

/** Tasks run in order. Neighbours under one heading that are marked `[P]` may run side by side. */
export function specKitItems(all: Box[], itemOf: (box: Box, position: number) => PlanItem): PlanItem[] {
  const boxes = all.filter(({ text, section }) => TASK_ID.test(text) || phaseOf(section));
  const lastOpen = new Map(boxes.filter(({ state }) => state === "open").map((box) => [phaseOf(box.section), box]));
  const seen = new Set<string>();
  let before: string[] = [];
  let group: string[] = [];
  let parallelIn: Section | undefined;

  return boxes.map((box, position) => {
    const [prefix = "", id, marks = ""] = TASK_ID.exec(box.text) ?? [];
    const rest = box.text.slice(prefix.length).replace(/^[-–—:]\s+/, "");
    const item = itemOf({ ...box, text: /^\*\*[^*]*$/.test(prefix) ? `**${rest}` : rest }, position);
    if (id && !seen.has(id)) item.id = id;
    // Tasks run in order, so only a dependency on an earlier task counts.
    const named = [...[box.text, ...box.below].join(" ").matchAll(DEPENDS)].flatMap(([, list = ""]) =>
      idsIn(list, seen),
    );
    seen.add(item.id);
    if (box.state !== "open") return item;

    const isParallel = marks.includes("[P]");
    if (!isParallel || parallelIn !== box.section) [before, group] = [group, []];
    group.push(item.id);
    parallelIn = isParallel ? box.section : undefined;

    const phase = phaseOf(box.section);
    const purpose = labelled(phase, "Goal|Purpose");
    return {
      ...item,
      dependsOn: [...before, ...named],
      section: phase ? asTitle(phase.headings.at(-1) ?? "") : item.section,
      notes: paragraphs(item.notes, id && `It is ${id} in the plan.${purpose ? ` Its phase is for: ${purpose}` : ""}`),
      acceptance: paragraphs(item.acceptance, lastOpen.get(phase) === box && labelled(phase, "Independent Test")),
    };
  });
}

const phaseOf = (section?: Section): Section | undefined =>
  !section || /\bphase\b/i.test(section.headings.at(-1) ?? "") ? section : phaseOf(section.parent);

/** The text after a label such as `**Goal**:`, up to the end of its paragraph. */
const labelled = (section: Section | undefined, labels: string): string | undefined =>
  new RegExp(String.raw`^\*\*(?:${labels})[^*\n]*\*\*:?\s*((?:.+(?:\n(?!\*\*|#))?)+)`, "im")
    .exec(section?.prose.join("\n") ?? "")?.[1]
    ?.trim();

/** The known ids that a list such as `T003, T005-T008` names. */
const idsIn = (list: string, known: Set<string>): string[] =>
  [...list.matchAll(/(T\d+[a-z]?)(?:\s*[-–]\s*(T\d+[a-z]?))?/g)].flatMap(([, from = "", to = from]) =>
    [...known].filter((id) => id >= from && id <= to),
  );
