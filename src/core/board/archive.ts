import { isFinished, type Task } from "../protocol/task.ts";
import type { Event } from "./event.ts";
import type { ArchivedWork } from "./schema/archived-work.ts";
import { isOpen, liveTurns, type State, workOf } from "./state.ts";
import type { Work } from "./work.ts";

const ARCHIVE_ABOVE = 50;
const FINISHED_KEPT = 30;

/** Moves the oldest finished tasks off the board, in batches, but none that open work still refers to. */
export function archiveOld(state: State): Event[] {
  const all = [...state.tasks.values()];
  if (all.filter(({ status }) => isFinished(status)).length <= ARCHIVE_ABOVE) return [];
  const needed = new Set<string | undefined>(liveTurns(state).map((turn) => turn.task));
  for (const task of all) {
    if (isFinished(task.status)) continue;
    for (const id of [task.id, task.parent, workOf(state, task.id).root, ...(task.depends_on ?? [])]) needed.add(id);
  }

  // A workflow's later stages read the results of its earlier ones, and a goal is judged by all its changes.
  const inUse = ({ id, parent, workflow }: Task): boolean =>
    needed.has(id) ||
    isOpen(state, parent) ||
    ((!!workflow || !!workOf(state, id).changed) && isOpen(state, workOf(state, id).root));
  const spare = all.filter((task) => isFinished(task.status) && !inUse(task));
  if (spare.length <= ARCHIVE_ABOVE) return [];

  // Archive goals last. Otherwise a large one would be archived as it finishes, just before the user revises it.
  const isGoal = ({ id }: Task): number => Number(workOf(state, id).root === id);
  const tasks = spare.sort((a, b) => isGoal(a) - isGoal(b) || finishedOn(a) - finishedOn(b)).slice(0, -FINISHED_KEPT);
  return [{ kind: "tasks-archived", tasks, work: tasks.map(({ id }) => toArchived(workOf(state, id))) }];
}

const finishedOn = ({ done }: Task): number => Date.parse(done ?? "") || 0;

/** The fields of `ArchivedWork` that hold the same type as this field of `Work`. */
type StoredName<K extends keyof Work> = {
  [S in keyof ArchivedWork]-?: [Work[K], ArchivedWork[S]] extends [ArchivedWork[S], Work[K]] ? S : never;
}[keyof ArchivedWork];

/** Each field of `Work`, with its name in the journal. When a field is renamed, only the left side changes. */
const STORED_AS: { [K in keyof Required<Work>]: StoredName<K> } = {
  root: "root",
  authors: "authors",
  changed: "changed",
  spans: "spans",
  branch: "branch",
  landed: "landed",
  report: "report",
  feedback: "feedback",
  findings: "findings",
  unfinished: "unfinished",
  rulings: "rulings",
  waived: "waived",
  keptGates: "keptGates",
  mayHaveChanged: "doubt",
  baseline: "baseline",
  testsChanged: "testsChanged",
  gatesPassed: "gatesPassed",
  evidence: "evidence",
  blocks: "blocks",
  blockReason: "blockReason",
  raisedTo: "raisedTo",
  passedOver: "passedOver",
  summary: "summary",
  decisions: "decisions",
  revisions: "revisions",
  spend: "spend",
  breakdown: "breakdown",
  attemptLimit: "attemptLimit",
  escalateTo: "escalateTo",
  handoff: "handoff",
  checkpoint: "checkpoint",
  flow: "flow",
  batch: "batch",
  followedUp: "followedUp",
  returns: "returns",
  redo: "redo",
};

export const toArchived = (work: Work): ArchivedWork => renamed(work, Object.entries(STORED_AS));

const READ_AS = Object.entries(STORED_AS).map(([field, name]): [string, string] => [name, field]);

export const fromArchived = (stored: ArchivedWork = {}): Work => renamed(stored, READ_AS);

function renamed(fields: object, names: [from: string, to: string][]): object {
  const result: Record<string, unknown> = {};
  for (const [from, to] of names) if (from in fields) result[to] = fields[from as keyof typeof fields];
  return result;
}

/** The events that put an archived task back on the board. */
export const unarchive = (task: Task, work: Work): Event[] => [
  { kind: "task-created", task },
  { kind: "task-restored", id: task.id, work: toArchived(work) },
];
