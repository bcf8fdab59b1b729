import { fromArchived } from "../../core/board/archive.ts";
import { diffBoards } from "../../core/board/diff.ts";
import type { Commit, Event, EventOf } from "../../core/board/event.ts";
import { evidenceOf } from "../../core/board/evidence.ts";
import { gatesOf, nextGate } from "../../core/board/gates.ts";
import { including } from "../../core/board/patch.ts";
import { boardEntry } from "../../core/board/render.ts";
import { fork, type State, workOf } from "../../core/board/state.ts";
import { describeWait, statusOf, waitsIn } from "../../core/board/waits.ts";
import type { Work } from "../../core/board/work.ts";
import type { Evidence, Flag } from "../../core/proof/evidence.ts";
import { flagsOf } from "../../core/proof/proof.ts";
import { Failure } from "../../core/protocol/failure.ts";
import type { Spend } from "../../core/protocol/outcome.ts";
import { idNumber, isFinished, isTaskId, type Task } from "../../core/protocol/task.ts";
import { readRef } from "../../core/protocol/values.ts";
import { commitsAbout } from "../../store/journal/journal-index.ts";
import { acrossRound } from "../../store/journal/past-rounds.ts";
import type { Workspace } from "../../store/workspace.ts";
import { repoOf } from "../repo.ts";

export interface TaskDetail {
  task: Record<string, unknown>;
  archived: boolean;
  /** What it is waiting for, worded to follow its id in a sentence. */
  waits?: string;
  gates: { gate: string; state: "passed" | "waived" | "next" | "ahead" }[];
  evidence: Evidence;
  flags: Flag[];
  feedback?: Work["feedback"];
  branch?: Work["branch"];
  spend?: Spend;
  subtasks: string[];
}

/** The tasks of the batches in which these were archived. */
export function archivedTasks(workspace: Workspace, ids: string[]): { task: Task; work: Work }[] {
  const topics = ids.map((id) => `archived:${id}` as const);
  return archivedIn(commitsAbout(workspace, topics));
}

const batchesIn = (commits: Commit[]): EventOf<"tasks-archived">[] =>
  commits.flatMap(({ events }) => events.filter((event) => event.kind === "tasks-archived"));

const archivedIn = (commits: Commit[]): { task: Task; work: Work }[] =>
  batchesIn(commits).flatMap(({ tasks, work }) => tasks.map((task, n) => ({ task, work: fromArchived(work[n]) })));

/** The board's tasks by id, and with `all` the archived ones that `state` knows of. */
export function listTasks(workspace: Workspace, state: State, all = false): Task[] {
  const tasks = [...state.tasks.values()];
  if (!all || !state.archived) return tasks;
  // A task that was undone may have been archived more than once.
  const archived = batchesIn(commitsAbout(workspace, "archived")).flatMap((batch) => batch.tasks);
  const latest = new Map(archived.map((task) => [task.id, task]));
  const old = [...latest.values()].filter(({ id }) => !state.tasks.has(id) && statusOf(state, id));
  return [...old, ...tasks].sort((a, b) => idNumber(a.id) - idNumber(b.id));
}

/** A state that holds the task, even if it has been archived. */
export function withTask(workspace: Workspace, state: State, ref: string): { state: State; task: Task } {
  const id = readRef(ref);
  const task = state.tasks.get(id);
  if (task) return { state, task };
  const old =
    isTaskId(id) && statusOf(state, id) && archivedTasks(workspace, [id]).findLast((entry) => entry.task.id === id);
  if (!old) throw new Failure(`There is no task ${id}. See the tasks with: rounds board --all`);
  const restored = fork(state);
  restored.tasks.set(id, old.task);
  restored.work.set(id, old.work);
  return { state: restored, task: old.task };
}

/** A state that holds the task and its subtasks at every depth, even those that have been archived. */
export function withSubtasks(workspace: Workspace, current: State, ref: string): { state: State; task: Task } {
  const found = withTask(workspace, current, ref);
  if (!current.archived) return found;
  const state = fork(found.state);
  for (let parents = new Set([found.task.id]); parents.size > 0; ) {
    const isChild = ({ parent = "" }: Task): boolean => parents.has(parent);
    const topics = [...parents].map((id) => `parent:${id}` as const);
    // Newest first, as a task that was undone may have been archived more than once.
    for (const { task, work } of archivedIn(commitsAbout(workspace, topics)).reverse()) {
      if (!isChild(task) || state.tasks.has(task.id) || !statusOf(current, task.id)) continue;
      state.tasks.set(task.id, task);
      state.work.set(task.id, work);
    }
    parents = new Set([...state.tasks.values()].filter(isChild).map(({ id }) => id));
  }
  return { state, task: found.task };
}

export function taskDetail(workspace: Workspace, current: State, ref: string): TaskDetail {
  const { state, task } = withSubtasks(workspace, current, ref);
  const { feedback, branch, spend } = workOf(state, task.id);
  const waits = waitsIn(state);
  const wait = isFinished(task.status) ? undefined : waits.of(task);
  const evidence = evidenceOf(state, task.id);
  return {
    task: boardEntry(task),
    archived: !current.tasks.has(task.id),
    waits: wait && describeWait(wait),
    gates: gateStates(state, task),
    evidence,
    flags: flagsOf(evidence),
    feedback,
    branch,
    spend,
    subtasks: waits
      .subtasks(task.id)
      .map(({ id }) => id)
      .sort((a, b) => idNumber(a) - idNumber(b)),
  };
}

/** A finished task shows the gates that it went through, whatever today's config would ask. */
function gateStates(state: State, task: Task): TaskDetail["gates"] {
  const { report, gatesPassed = [] } = workOf(state, task.id);
  const passed = isFinished(task.status) ? gatesPassed : (report?.passed ?? []);
  const next = nextGate(state, task)?.name;
  const names = isFinished(task.status) ? passed : gatesOf(state, task).map(({ name }) => name);
  const waived = evidenceOf(state, task.id).waivers.map(({ gate }) => gate);
  return including(names, ...waived).map((gate) => ({
    gate,
    state: waived.includes(gate) ? "waived" : passed.includes(gate) ? "passed" : gate === next ? "next" : "ahead",
  }));
}

/** The commits that touched a task, each cut down to its events about that task. */
export function taskHistory(workspace: Workspace, id: string): Commit[] {
  const about = (event: Event): boolean =>
    (event.kind === "task-created" && event.task.id === id) ||
    ((event.kind === "task-changed" || event.kind === "gate-judged") && event.id === id) ||
    (event.kind === "turn-started" && event.turn.task === id);
  const commits = commitsAbout(workspace, `task:${id}`).map((commit) => ({
    ...commit,
    events: commit.events.filter(about),
  }));
  return commits.filter(({ events }) => events.length > 0);
}

export async function diffOfTask(workspace: Workspace, current: State, ref: string): Promise<string> {
  const { state, task } = withSubtasks(workspace, current, ref);
  const repo = await repoOf(workspace);
  if (!repo)
    throw new Failure(
      `A task's change is only recorded in a git project, and ${workspace.project} is not one. Make it one with: git init`,
    );
  return (await import("../../turns/folders/task-diff.ts")).taskDiff(repo, state, task.id);
}

export async function boardDiff(workspace: Workspace, asked?: number): Promise<{ round: number; diff: string }> {
  const { round, before, after } = acrossRound(workspace, asked);
  return { round, diff: await diffBoards(before, after, round) };
}
