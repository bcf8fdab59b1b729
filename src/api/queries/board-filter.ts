import { type State, workOf } from "../../core/board/state.ts";
import { taskOfTemp } from "../../core/board/team.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { BOT, USER } from "../../core/protocol/message/message.ts";
import { meansNone, readName } from "../../core/protocol/names.ts";
import { isFinished, isTaskId, STATUSES, type Status, type Task } from "../../core/protocol/task.ts";
import { cite } from "../../core/protocol/text/plain-text.ts";
import { wayOut } from "../../core/protocol/text/suggest.ts";
import { readRef, readStatus } from "../../core/protocol/values.ts";
import { loadSettings } from "../../store/settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import { listTasks, withTask } from "./tasks.ts";

/** As the user typed them. A task must match each filter that is given, and any one of its values. */
export interface BoardFilter {
  assignee?: string[];
  status?: string[];
  /** A goal's id, or words from a task's `goal`. */
  goal?: string;
  all?: boolean;
}

/** Asking for finished tasks or for a goal brings in the archived ones, without which the list would be incomplete. */
export function filteredTasks(workspace: Workspace, state: State, filter: BoardFilter): Task[] {
  const statuses = filter.status && valuesIn(filter.status).flatMap(statusesMeant);
  const tasks = listTasks(workspace, state, filter.all || !!filter.goal || !!statuses?.some(isFinished));
  const tests = [
    statuses && ((task: Task) => statuses.includes(task.status)),
    filter.assignee && assignedTo(workspace, tasks, valuesIn(filter.assignee)),
    filter.goal && serving(workspace, state, filter.goal),
  ];
  return tasks.filter((task) => tests.every((test) => !test || test(task)));
}

const valuesIn = (options: string[]): string[] => options.flatMap((option) => option.split(","));

function statusesMeant(word: string): Status[] {
  if (word.trim().toLowerCase() === "open") return STATUSES.filter((status) => !isFinished(status));
  const status = readStatus(word);
  if (status) return [status];
  throw new Failure(`${cite(word)} is not a status.${wayOut(word, ["open", ...STATUSES])}`, EXIT.usage);
}

/** An agent's tasks include those of its temps. */
function assignedTo(workspace: Workspace, tasks: Task[], given: string[]): (task: Task) => boolean {
  const { team } = loadSettings(workspace);
  const agents = team.members.map(({ name }) => name);
  const known = new Set(["", USER, BOT, ...agents, ...tasks.map(({ assignee }) => assignee)]);
  const names = given.map((name) => (meansNone(name) ? "" : readName(name)));
  const unknown = names.find((name) => !known.has(name));
  if (unknown)
    throw new Failure(`There is no agent ${cite(unknown)}.${wayOut(unknown, [...agents, "none"])}`, EXIT.usage);
  return ({ assignee }) =>
    names.includes(assignee) || (!!taskOfTemp(team, assignee) && names.includes(assignee.replace(/-t\d+$/, "")));
}

function serving(workspace: Workspace, state: State, given: string): (task: Task) => boolean {
  if (!isTaskId(readRef(given))) return ({ goal }) => goal.toLowerCase().includes(given.trim().toLowerCase());
  const rootOf = (id: string): string | undefined => workOf(withTask(workspace, state, id).state, id).root;
  const { task: named } = withTask(workspace, state, given);
  const root = rootOf(named.id) ?? named.id;
  // Reading an archived task takes a search of the journal, so its goal's text is compared first.
  return ({ id, goal, parent }) =>
    id === root || parent === root || ((state.tasks.has(id) || goal === named.goal) && rootOf(id) === root);
}
