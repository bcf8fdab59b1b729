import { BOT, type MessageOf, USER } from "../../protocol/message/message.ts";
import { describeWarning, type Warning } from "../../protocol/message/warning.ts";
import { isFinished, isTaskId, type NewTask, type Task, taskId } from "../../protocol/task.ts";
import { cite, oneLine } from "../../protocol/text/plain-text.ts";
import { cycleFinder, describeCycle } from "../cycle.ts";
import { confirm, type Event } from "../event.ts";
import { patched } from "../patch.ts";
import { type State, workOf } from "../state.ts";
import { statusOf } from "../waits.ts";
import { sourceOf } from "../workflow/branch.ts";
import { type Decision, idOf, type Origin, refuse } from "./decision.ts";
import { fieldFault } from "./fields.ts";

/** A task to create. Its `id` is a placeholder, `#<position>`, until it is known which items are accepted. */
type Item = NewTask & { id: string; title: string; fault?: string };

export function create(state: State, message: MessageOf<"task-create">, origin: Origin): Decision {
  const items = readItems(state, message);
  refuseCycles(state, items);
  refuseFollowers(items);

  const made = items.filter((item) => !item.fault);
  const warnings = items.flatMap(({ title, fault }): Warning[] =>
    fault ? [{ kind: "task-refused", item: cite(title), reason: fault }] : [],
  );
  if (made.length === 0)
    return refuse(
      message.tasks ? warnings.map(describeWarning).join("; ") || "its list is empty" : `${items[0]?.fault}`,
    );

  const ids = new Map(made.map((item, n) => [item.id, taskId(state.nextTask + n)]));
  const roots = new Map<string, string | undefined>();
  const rootOf = (id = ""): string | undefined => roots.get(id) ?? workOf(state, id).root;
  const source = sourceOf(state, origin);
  const events: Event[] = [];
  for (const item of made) {
    const task = toTask(item, message.from, (id) => ids.get(id) ?? id);
    const isGoal = message.from === USER && task.goal === task.title && !task.parent;
    const root = isGoal ? task.id : [task.parent, source, ...(task.depends_on ?? [])].map(rootOf).find(Boolean);
    roots.set(task.id, root);
    task.goal ||= state.tasks.get(root ?? "")?.goal ?? "";
    events.push({ kind: "task-created", task, root, key: item.key });
    events.push(confirm(message.from, `${task.id} created: ${task.title}`));
  }
  return { kind: "accepted", events, warnings };
}

function readItems(state: State, message: MessageOf<"task-create">): Item[] {
  const { tasks, subject, body, title, notes, key, ...shared } = message;
  const given: NewTask[] = tasks ?? [
    { title: title || subject, notes: [notes, body].filter(Boolean).join("\n\n"), key },
  ];
  const keys = new Map<string | undefined, string>();
  for (const [n, { key }] of given.entries()) if (!keys.has(key)) keys.set(key, `#${n}`);
  const link = (ref: string): string => keys.get(ref) ?? idOf(state, ref, message.from);
  const placeholders = new Set(keys.values());

  return given.map((fields, n) => {
    const item: Item = { ...patched<NewTask>(shared, fields), id: `#${n}`, title: fields.title?.trim() ?? "" };
    item.depends_on &&= [...new Set(item.depends_on.map(link))];
    item.parent &&= link(item.parent);
    const missing = linksOf(item).find((id) => !placeholders.has(id) && !(isTaskId(id) && statusOf(state, id)));
    const parent = item.parent && isTaskId(item.parent) && statusOf(state, item.parent);

    if (!item.title) item.fault = "a task needs a title";
    else if (item.key && keys.get(item.key) !== item.id) item.fault = `the key "${item.key}" is used twice`;
    else if (missing) item.fault = `there is no task or key "${missing}"`;
    else if (parent && isFinished(parent)) item.fault = `its parent ${item.parent} is already ${parent}`;
    else if (state.tasks.get(item.parent ?? "")?.assignee === BOT)
      item.fault = `${item.parent} is run by the bot, and takes no further subtasks`;
    else item.fault = fieldFault(state.team, item);
    return item;
  });
}

function refuseCycles(state: State, items: Item[]): void {
  // Only its parent can wait for a new task, so most messages need no cycle search.
  const linksInside = items.some((item) => linksOf(item).some((id) => !isTaskId(id)));
  if (!linksInside && !items.some((item) => item.parent && item.depends_on?.length)) return;
  const cycleThrough = cycleFinder(state, items);
  const label = (id: string): string => oneLine(items.find((item) => item.id === id)?.title ?? id, 60);
  for (const item of items) {
    const cycle = cycleThrough(item.id);
    if (cycle)
      item.fault ??= describeCycle((cycle.length > 8 ? [...cycle.slice(0, 6), "…", item.id] : cycle).map(label));
  }
}

/** Also refuses the items that link to a refused one. */
function refuseFollowers(items: Item[]): void {
  const refused = items.filter((item) => item.fault);
  for (const cause of refused) {
    for (const item of items) {
      if (item.fault || !linksOf(item).includes(cause.id)) continue;
      item.fault = `it needs ${cite(cause.title)}, which was not made`;
      refused.push(item);
    }
  }
}

const linksOf = ({ depends_on = [], parent }: NewTask): string[] => (parent ? [...depends_on, parent] : depends_on);

export function toTask(item: Item, sender: string, idFor = (id: string): string => id): Task {
  const task: Task = {
    id: idFor(item.id),
    title: item.title,
    goal: item.goal ?? "",
    phase: item.phase ?? "",
    type: item.task_type ?? "feature",
    priority: item.priority ?? "medium",
    created_by: sender,
    assignee: item.assignee ?? "",
    start: null,
    due: item.due || null,
    done: null,
    status: "pending",
    notes: item.notes || null,
  };
  if (item.depends_on?.length) task.depends_on = item.depends_on.map(idFor);
  if (item.parent) task.parent = idFor(item.parent);
  if (item.acceptance) task.acceptance = item.acceptance;
  if (item.result_schema) task.result_schema = item.result_schema;
  for (const key of ["gates", "inputs", "outputs"] as const) if (item[key]?.length) task[key] = item[key];
  return task;
}
