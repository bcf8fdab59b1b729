import { relative } from "node:path";
import { isOpen, type State } from "../../core/board/state.ts";
import { isActive } from "../../core/board/team.ts";
import { statusOf } from "../../core/board/waits.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import type { NewTask, Task } from "../../core/protocol/task.ts";
import { cite } from "../../core/protocol/text/plain-text.ts";
import type { Workspace } from "../../store/workspace.ts";
import { digest } from "../../system/files/digest.ts";
import { redact } from "../../system/secrets/redact.ts";
import type { Fields } from "../messages/send.ts";
import type { GoalFile } from "./goal-file.ts";
import { fileKey, hasText, rewrite, tasksByKey } from "./made-from.ts";
import { asTitle } from "./markdown.ts";
import { openItems, type Plan, type PlanKind } from "./plan.ts";
import { planText } from "./plan-text.ts";

/** What running a plan does to the board. */
export interface PlanSplit {
  kind: PlanKind;
  added: number;
  /** Open tasks whose item has changed, and those whose item is ticked or gone. */
  updated: string[];
  cancelled: string[];
  /** Items that have a task from an earlier run, and those that the file has as finished, dropped or put off. */
  known: number;
  closed: number;
  warnings: string[];
}

export interface PlanRequest {
  file: GoalFile & { kind: "plan" };
  /** What the user typed besides. */
  words: string;
  /** The agent that `--to` names, and the one that gets work when nobody is named. */
  to?: string;
  assignee?: string;
}

/** The messages that bring the board in line with a plan. `goal` is unset if the first of them creates it. */
export function planTasks(
  workspace: Workspace,
  state: State,
  { file, words, to, assignee }: PlanRequest,
): { goal?: string; messages: Fields[]; split: PlanSplit } {
  const { plan } = file;
  const place = file.path ? relative(workspace.project, file.path) : file.name;
  const source = fileKey(workspace, file.path, file.path ? plan.name : (plan.title ?? plan.items[0]?.title));
  const made = tasksByKey(workspace, state, source);
  const earlier = made.get(source);
  const startsOver = !earlier || statusOf(state, earlier) === "cancelled";
  const goal = startsOver ? undefined : state.tasks.get(earlier);
  const { open, warnings } = openItems(plan, file.name);
  const keys = itemKeys(plan, source);

  const added: NewTask[] = [];
  const updates: Fields[] = [];
  /** The id or key to use for each item in a `depends_on`. */
  const refs = new Map<string, string[]>();
  for (const item of open) {
    const key = keys.get(item.id) ?? "";
    const depends_on = [...new Set(item.dependsOn.flatMap((id) => refs.get(id) ?? []))];
    const fields = { notes: item.notes ?? "", acceptance: item.acceptance ?? "", depends_on };
    const id = made.get(key);
    const status = id && statusOf(state, id);
    if (!id || (status === "cancelled" && startsOver)) {
      const own = !to && item.assignee && isActive(state.team, item.assignee) ? item.assignee : assignee;
      added.push({ ...fields, key, title: item.title, phase: item.section, priority: item.priority, assignee: own });
      refs.set(item.id, [key]);
      continue;
    }
    refs.set(item.id, status === "cancelled" ? depends_on : [id]);
    if (status === "cancelled")
      warnings.push(`${cite(item.title)} was cancelled. To take it up: rounds task update ${id} --status pending`);
    const task = isOpen(state, id) && state.tasks.get(id);
    const update = task && updateOf(workspace, state, task, fields, place);
    if (update) updates.push(update);
  }

  const wanted = new Set([source, ...open.map(({ id }) => keys.get(id))]);
  const cancelled = [...made].flatMap(([key, id]) => (!wanted.has(key) && isOpen(state, id) ? [id] : []));
  const split: PlanSplit = {
    kind: plan.kind,
    added: added.length,
    updated: updates.map(({ ref }) => String(ref)),
    cancelled,
    known: open.length - added.length,
    closed: plan.items.length - open.length,
    warnings,
  };
  if (added.length === 0 && startsOver)
    throw new Failure(
      [...warnings, `${file.name} has no open item, so there is nothing to do.`].join("\n"),
      EXIT.finished,
    );

  const title = asTitle(words || plan.title || `The plan in ${place}`);
  const notes = planText({ title, words, place, context: plan.context });
  const head = goal ? [] : [{ key: source, title, goal: title, notes, assignee }];
  const tasks = [...head, ...added.map((task) => ({ ...task, parent: goal?.id ?? source }))];
  const messages: Fields[] = [];
  if (goal && (isOpen(state, goal.id) ? !hasText(workspace, goal, notes) : added.length > 0))
    messages.push({ ...rewrite(goal, place), title, goal: title, notes });
  if (goal && added.length > 0 && goal.status !== "pending" && goal.status !== "in-progress")
    messages.push({ type: "task-update", ref: goal.id, subject: `${place} has new items`, status: "pending" });
  if (added.length > 0) messages.push({ type: "task-create", subject: title, tasks });
  const body = `It is no longer open in ${place}.`;
  messages.push(
    ...updates,
    ...cancelled.map((ref) => ({ type: "task-update", ref, subject: body, body, status: "cancelled" })),
  );
  return { goal: goal?.id ?? (added.length > 0 ? undefined : earlier), messages, split };
}

/** Items are keyed by title, since ids get renumbered and lines move. Duplicate titles get a counter. */
function itemKeys({ items }: Plan, source: string): Map<string, string> {
  const counts = new Map<string, number>();
  const keys = new Map<string, string>();
  for (const { id, title, state } of items) {
    const words = title
      .normalize()
      .toLowerCase()
      .replace(/^\d+(?:\.\d+)*[.)]?\s+|\.$/g, "");
    const count = (counts.get(words) ?? 0) + 1;
    counts.set(words, count);
    if (state === "open") keys.set(id, `${source}/${digest(`${count} ${words}`)}`);
  }
  return keys;
}

function updateOf(
  workspace: Workspace,
  state: State,
  task: Task,
  { notes, acceptance, depends_on }: { notes: string; acceptance: string; depends_on: string[] },
  place: string,
): Fields | undefined {
  const isDone = (ref: string): boolean => ref.startsWith("T-") && statusOf(state, ref) === "done";
  const waitsFor = (refs: string[] = []): string =>
    refs
      .filter((ref) => !isDone(ref))
      .sort()
      .join();
  const order = waitsFor(depends_on) === waitsFor(task.depends_on) ? undefined : { depends_on };
  if (!hasText(workspace, task, notes) || (task.acceptance ?? "") !== redact(acceptance))
    return { ...rewrite(task, place), notes, acceptance, ...order };
  return order && { type: "task-update", ref: task.id, subject: `The order in ${place} has changed`, ...order };
}
