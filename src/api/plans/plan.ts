import { Failure } from "../../core/protocol/failure.ts";
import { MAX_BATCH_TASKS } from "../../core/protocol/limits.ts";
import type { Priority } from "../../core/protocol/task.ts";
import { cite } from "../../core/protocol/text/plain-text.ts";
import { vocabulary } from "../../core/protocol/text/words.ts";
import { readStatus } from "../../core/protocol/values.ts";

export type PlanKind = "checklist" | "spec-kit" | "task-master" | "ralph" | "backlog";

/** `dropped` will never be done. `deferred` is not to be done now, and holds back what depends on it. */
export type ItemState = "open" | "finished" | "dropped" | "deferred";

export interface PlanItem {
  /** What other items call it. */
  id: string;
  title: string;
  state: ItemState;
  dependsOn: string[];
  notes?: string;
  acceptance?: string;
  priority?: Priority;
  section?: string;
  assignee?: string;
}

export interface Plan {
  kind: PlanKind;
  title?: string;
  /** Tells apart the plans that one file holds, at once or over time: a Task Master tag, or a Ralph branch. */
  name?: string;
  /** What the file says besides its items. */
  context: string;
  items: PlanItem[];
  warnings: string[];
}

const otherState = vocabulary(["finished", "dropped", "deferred"], {
  finished: "closed resolved merged shipped passed",
  dropped: "wontdo won'tdo skipped rejected archived obsolete",
  deferred: "postponed paused later draft icebox",
});

function knownState(status: string): ItemState | undefined {
  const word = status
    .normalize("NFKC")
    .replace(/[^\p{L}\s'_-]/gu, "")
    .trim();
  const known = word ? readStatus(word) : "pending";
  if (known === "done" || known === "in-review") return "finished";
  return known === "cancelled" ? "dropped" : known === "blocked" ? "deferred" : known ? "open" : otherState(word);
}

/** A status that is not known is open: trackers let a project name its own columns. */
export const stateOf = (status: string): ItemState => knownState(status) ?? "open";

export const statusWarnings = (statuses: string[]): string[] =>
  [...new Set(statuses)].flatMap((status) =>
    knownState(status) ? [] : [`The status ${cite(status)} is not known, so its items count as open.`],
  );

export const paragraphs = (...parts: (string | false | undefined)[]): string =>
  parts.flatMap((part) => (part ? part.trim() || [] : [])).join("\n\n");

/** Makes each open item follow the one before it, for a plan that has an order and no dependencies. */
export function inSequence(items: PlanItem[]): PlanItem[] {
  let previous: string[] = [];
  return items.map((item) => {
    if (item.state !== "open") return item;
    const dependsOn = [...item.dependsOn, ...previous];
    previous = [item.id];
    return { ...item, dependsOn };
  });
}

/** The items to do, each after those that it depends on, and with only those as its dependencies. */
export function openItems(plan: Plan, place: string): { open: PlanItem[]; warnings: string[] } {
  const byId = new Map<string, PlanItem>();
  for (const item of plan.items) {
    const twin = byId.get(item.id);
    if (twin?.state === "open" && item.state === "open")
      throw new Failure(
        `${place}: ${cite(twin.title)} and ${cite(item.title)} both have the id ${item.id}. Give one another id.`,
      );
    if (twin?.state !== "open") byId.set(item.id, item);
  }
  const wanted = plan.items.filter(({ state }) => state === "open");
  if (wanted.length >= MAX_BATCH_TASKS)
    throw new Failure(
      `${place} has ${wanted.length} open items, and a plan may have ${MAX_BATCH_TASKS - 1}. Split it.`,
    );

  const warnings = [...plan.warnings];
  const open: PlanItem[] = [];
  const canStart = new Map<PlanItem, boolean>();
  const visit = (item: PlanItem, path: PlanItem[]): boolean => {
    if (item.state !== "open") return item.state !== "deferred";
    const known = canStart.get(item);
    if (known !== undefined) return known;
    if (path.includes(item)) {
      const circle = [...path.slice(path.indexOf(item)), item].map(({ id }) => id).join(" → ");
      throw new Failure(`${place}: these items wait for each other: ${circle}. Remove one of the dependencies.`);
    }
    const needed = [...new Set(item.dependsOn)].flatMap((id) => {
      if (!byId.has(id))
        warnings.push(`${cite(item.title)} depends on ${id}, which is not in the plan. It starts without it.`);
      return id === item.id ? [] : (byId.get(id) ?? []);
    });
    const holder = needed.find((other) => !visit(other, [...path, item]));
    if (holder) warnings.push(`${cite(item.title)} is left out: it waits for ${holder.id}, which is put off.`);
    else open.push({ ...item, dependsOn: needed.filter(({ state }) => state === "open").map(({ id }) => id) });
    canStart.set(item, !holder);
    return !holder;
  };
  for (const item of wanted) visit(item, []);
  return { open, warnings };
}
