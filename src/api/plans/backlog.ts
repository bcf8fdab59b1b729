import { readName } from "../../core/protocol/names.ts";
import { readPriority } from "../../core/protocol/values.ts";
import { asTitle, markdownLines, splitHeader } from "./markdown.ts";
import { type Plan, type PlanItem, paragraphs, stateOf, statusWarnings } from "./plan.ts";

export interface TaskFile {
  name: string;
  text: string;
}

/** One Markdown file for each task. `closed` names the files that Backlog.md has moved out of the folder. */
export function readBacklog(files: TaskFile[], closed: string[]): Plan | undefined {
  const warnings: string[] = [];
  const tasks = files.flatMap(({ name, text }) => {
    const { fields, body } = splitHeader(text);
    if (fields.id && fields.title) return [{ fields, body, id: idOf(String(fields.id)) }];
    if (!/^readme\./i.test(name)) warnings.push(`${name} is left out: its front matter has no id or no title.`);
    return [];
  });
  if (tasks.length === 0) return undefined;

  const ordinal = ({ fields }: (typeof tasks)[number]): number => Number(fields.ordinal || Number.MAX_VALUE);
  tasks.sort((a, b) => ordinal(a) - ordinal(b) || a.id.localeCompare(b.id, "en", { numeric: true }));
  const gone = new Set(closed.map((name) => idOf(name.replace(/ .*|\.md$/, ""))));
  const known = new Set(tasks.map(({ id }) => id));
  const items = tasks.map(({ fields, body, id }): PlanItem => {
    const state = stateOf(String(fields.status ?? ""));
    const { acceptance, rest } = sectionsOf(state === "open" ? body : "");
    const references = list(fields.references).concat(list(fields.documentation));
    return {
      id,
      title: asTitle(String(fields.title)),
      state,
      dependsOn: list(fields.dependencies)
        .map(idOf)
        .filter((other) => known.has(other) || !gone.has(other)),
      priority: readPriority(String(fields.priority ?? "")),
      assignee: list(fields.assignee).map(readName)[0],
      section: list(fields.milestone)[0],
      acceptance,
      notes: paragraphs(
        rest,
        references.length > 0 && `See: ${references.join(", ")}`,
        `It is ${fields.id} in the backlog.`,
      ),
    };
  });

  // A parent task is finished by its subtasks, so it comes after them.
  const byId = new Map(items.map((item) => [item.id, item]));
  for (const [n, item] of items.entries()) {
    const parent = byId.get(idOf(String(tasks[n]?.fields.parent_task_id ?? "")));
    if (!parent || item.state !== "open") continue;
    item.dependsOn = item.dependsOn.filter((id) => id !== parent.id);
    parent.dependsOn.push(item.id);
  }
  return {
    kind: "backlog",
    context: "",
    items,
    warnings: [...warnings, ...statusWarnings(tasks.map(({ fields }) => String(fields.status ?? "")))],
  };
}

/** `task-7`, `TASK-007` and `7` are one task, and a project may change its prefix. */
const idOf = (text: string): string =>
  text
    .trim()
    .replace(/^[a-z]+-(?=\d)/i, "")
    .replace(/\b0+(?=\d)/g, "");

const list = (value: unknown): string[] =>
  (Array.isArray(value) ? value.map(String) : String(value ?? "").split(/[,\n[\]]/))
    .map((item) => item.replace(/^\s*- /, "").trim())
    .filter(Boolean);

function sectionsOf(body: string): { acceptance: string; rest: string } {
  const parts = { acceptance: [] as string[], rest: [] as string[] };
  let into = parts.rest;
  for (const line of markdownLines(body)) {
    if (line.kind === "comment") continue;
    if (line.kind === "heading" && line.level <= 2) {
      into = /^(?:acceptance criteria|definition of done)/i.test(line.title) ? parts.acceptance : parts.rest;
      if (into === parts.acceptance || /^description$/i.test(line.title)) continue;
    }
    if (into === parts.rest) into.push(line.text);
    else if (line.text.trim()) into.push(line.text.trimEnd().replace(/^(\s*- )\[.\] (?:#\d+ )?/, "$1"));
  }
  return { acceptance: parts.acceptance.join("\n"), rest: parts.rest.join("\n").replace(/\n{3,}/g, "\n\n") };
}
