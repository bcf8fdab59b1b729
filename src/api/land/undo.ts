import { existsSync } from "node:fs";
import { join } from "node:path";
import { unarchive } from "../../core/board/archive.ts";
import type { Event } from "../../core/board/event.ts";
import { type State, workOf } from "../../core/board/state.ts";
import { builtOn, undone, withTheirWorkflows } from "../../core/board/undo.ts";
import { waitsIn } from "../../core/board/waits.ts";
import { Failure } from "../../core/protocol/failure.ts";
import type { Task } from "../../core/protocol/task.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { shownPath, type Workspace } from "../../store/workspace.ts";
import { isInside } from "../../system/files/folders.ts";
import { heads } from "../../system/git/branches.ts";
import { wasCopied } from "../../system/git/copied-work.ts";
import { unlandedGoals } from "../../system/git/land-goal.ts";
import { landingsOn, revertLanded } from "../../system/git/land-task.ts";
import { landedSteps, ownSpans } from "../../system/git/own-change.ts";
import { fromProject } from "../../system/git/paths.ts";
import { dirtyFiles, isAncestor, listBranches, type Repo, resolveRef } from "../../system/git/repo.ts";
import { asSigned } from "../../system/git/sign-goal.ts";
import { knownSpans } from "../../system/git/snapshot.ts";
import { type UndoOptions, undoSpans } from "../../system/git/undo-spans.ts";
import { retireBranch } from "../../system/git/worktree.ts";
import { Context } from "../../turns/context.ts";
import { openBranches } from "../../turns/folders/goal-branch.ts";
import { removeScratch } from "../../turns/folders/scratch.ts";
import { landedCommits } from "../../turns/folders/task-diff.ts";
import { recover } from "../../turns/recover.ts";
import { theUser } from "../caller.ts";
import { openContext } from "../fold.ts";
import { listTasks, withTask } from "../queries/tasks.ts";
import { repoOf } from "../repo.ts";
import { namesOf, refuseUnkept } from "./kept-paths.ts";

export interface Undone {
  task: Task;
  /** The files that changed in the project's folder. */
  files: string[];
  /** The goal's branch, if the change was taken back there. */
  goal?: string;
  /** The tasks that were reopened because they built on it. */
  reopened: string[];
  /** Whether the user's last commit still has the change, so that isolated work would start with it. */
  committed: boolean;
  /** The folder that has those files as they were, from the project. */
  copies?: string;
}

export interface UndoRequest {
  /** For the task's author. */
  why?: string;
  /** Files and folders to leave as they are, as full paths. */
  keep?: string[];
  /** The user's yes: to anything, or to taking back these files. */
  confirmed?: true | string[];
}

/** An agent's edit in the project's folder cannot be told from the user's, so undoing it needs confirmation. */
export type UndoResult = ({ kind: "undone" } & Undone) | { kind: "unconfirmed"; task: Task; files: string[] };

/** Takes a task's change back, keeps every other edit, and reopens the task and what built on it. */
export async function undo(workspace: Workspace, ref: string, request: UndoRequest = {}): Promise<UndoResult> {
  theUser(workspace, "undo a task");
  const context = await openContext(workspace, "command", () => {});
  if (!(context instanceof Context))
    throw new Failure(
      `A run is live (process ${context.pid}), and its agents may be building on ${ref}. End it first with: rounds stop`,
    );
  try {
    await recover(context);
    context.store.fold();
    const { state, task } = withTask(workspace, context.state, ref);
    const repo = await repoOf(workspace);
    if (!repo)
      throw new Failure(
        `A task's change is only recorded in a git project, and ${workspace.project} is not one. To have it redone: rounds task update ${task.id} --status pending`,
      );
    const { why = "", confirmed = [] } = request;
    const keep = request.keep?.flatMap(namesOf);
    const plan = await planUndo(repo, state, task, keep);
    await refuseUnkept(repo, task.id, request.keep ?? [], plan);
    if (confirmed !== true && plan.inPlace && plan.files.some((file) => !confirmed.includes(file)))
      return { kind: "unconfirmed", task, files: plan.files };
    const wereDirty = plan.inPlace ? await dirtyFiles(repo) : [];
    const copyTo = workspace.local("replaced", `undo-${task.id}-${Date.now()}`);
    const where = await takeBack(repo, task, plan, { keep, copyTo });
    const copies = existsSync(copyTo) ? shownPath(workspace, copyTo) : undefined;
    const dirty = where.files.length > 0 ? await dirtyFiles(repo) : [];
    const committed = plan.merged || where.files.some((file) => dirty.includes(file) && !wereDirty.includes(file));
    removeScratch(workspace, task.id);
    const all = listTasks(workspace, context.state, true);
    const dependents = builtOn(all, task.id);
    const restored = withTheirWorkflows(all, [task, ...dependents]).flatMap(({ id }) =>
      outOfArchive(workspace, context.state, id),
    );
    const rejoined = where.goal ? [] : await backInFolder(workspace, repo, context.state, dependents);
    context.store.commit([...restored, ...rejoined, ...undone(state, task, dependents, why)]);
    return { kind: "undone", task, ...where, committed, copies, reopened: dependents.map(({ id }) => id) };
  } finally {
    context.store.journal.close();
  }
}

/** Where a task's change is, and the files of the project's folder that would change. */
async function planUndo(repo: Repo, state: State, { id }: Task, keep?: string[]) {
  const { spans = [], branch, changed } = workOf(state, id);
  const landed = landedCommits(repo, workOf(state, id));
  if (spans.length === 0 && landed.length === 0 && !(branch && changed)) throw noChange(state, id);

  const merged = await inCheckout(repo, landed, branch?.goal);
  const last = landed.at(-1);
  const goal = branch && last && (await holds(repo, state, branch.goal, last, merged)) ? branch.goal : undefined;
  if (last && !goal && !merged.includes(last)) throw await notHere(repo, id, last);
  if ((await knownSpans(repo, spans)).length < spans.length)
    throw new Failure(
      `${id} was done in the project's folder of another clone, or over 30 days ago, so its change is not on record here. Take it back with git, and then: rounds task update ${id} --status pending`,
    );
  const own = await ownSpans(repo, await landedSteps(repo, merged));
  const isKept = (file: string): boolean => !!keep?.some((path) => isInside(path, join(repo.top, file)));
  const resolved = own.flatMap(({ conflicts }) => conflicts).filter((file) => !isKept(file));
  if (resolved.length > 0) throw entangled(id, fromProject(repo, resolved));
  const inFolder = [...spans, ...own];
  const trial = await undoSpans(repo, inFolder, { keep });
  if (trial.kind === "conflict") throw entangled(id, trial.files);
  return { goal, last, branch, inFolder, files: trial.files, inPlace: spans.length > 0, merged: merged.length > 0 };
}

/** Those of the commits that the user's checkout has: merged, rebased, or squashed with the rest of their goal. */
async function inCheckout(repo: Repo, commits: string[], goal?: string): Promise<string[]> {
  const tip = goal && (await resolveRef(repo, heads(goal)));
  const holders = tip && (await wasCopied(repo, tip, "HEAD")) ? ["HEAD", tip] : ["HEAD"];
  const found: string[] = [];
  for (const commit of commits) {
    const held = await Promise.all(holders.map((holder) => isAncestor(repo, commit, holder)));
    if (held.includes(true) || (await wasCopied(repo, commit, "HEAD"))) found.push(commit);
  }
  return found;
}

/** Each step is idempotent, so an interrupted undo can be rerun. */
async function takeBack(
  repo: Repo,
  { id }: Task,
  { goal, last, branch, ...plan }: Awaited<ReturnType<typeof planUndo>>,
  options: UndoOptions,
): Promise<Pick<Undone, "files" | "goal">> {
  const reverted = goal && last && (await revertLanded(repo, goal, last));
  if (reverted && reverted.kind === "conflict") throw entangled(id, reverted.files, { on: goal });
  const inFolder = await undoSpans(repo, plan.inFolder, options);
  if (inFolder.kind === "conflict") throw entangled(id, inFolder.files, { undoneOn: goal });
  if (branch) await retireBranch(repo, branch.name);
  return { files: inFolder.files, goal };
}

/** Whether the undo must revert this commit on the goal's branch: it is there, and is unmerged or still built on. */
async function holds(repo: Repo, state: State, goal: string, commit: string, merged: string[]): Promise<boolean> {
  if (!(await resolveRef(repo, heads(goal)))) return false;
  if (!(await landingsOn(repo, goal)).some((landing) => landing.commit === commit)) return false;
  const goesOn = [...(await unlandedGoals(repo)), ...openBranches(state).map((branch) => branch.goal)];
  return goesOn.includes(goal) || !merged.includes(commit);
}

/** Releases the branches of merged tasks, so that they are redone in the project's folder, where the undo happened. */
async function backInFolder(workspace: Workspace, repo: Repo, state: State, tasks: Task[]): Promise<Event[]> {
  const events: Event[] = [];
  for (const { id, status, commit } of tasks) {
    const { branch } = workOf(withTask(workspace, state, id).state, id);
    if (branch && status === "done" && (!commit || (await isAncestor(repo, asSigned(repo, commit), "HEAD"))))
      events.push({ kind: "branch-released", id });
  }
  return events;
}

async function notHere(repo: Repo, id: string, commit: string): Promise<Failure> {
  const having = (await resolveRef(repo, commit)) ? await listBranches(repo, `--contains=${commit}`, "refs/heads") : [];
  const branch = having.find((name) => !/^(rounds|dropped)\//.test(name));
  const wayOut = branch
    ? `It is on ${branch}. Undo it there, after: ${shellWords(["git", "switch", branch])}`
    : `If you squashed or copied its commit, take that back with git. To have the task redone: rounds task update ${id} --status pending`;
  return new Failure(`${id}'s commit is neither in your checkout nor on a goal's branch. ${wayOut}`);
}

function noChange(state: State, id: string): Failure {
  const parts = waitsIn(state)
    .subtasks(id)
    .map((task) => task.id);
  const others = parts.length > 0 ? ` Its subtasks are undone one by one, the last first: ${parts.join(", ")}.` : "";
  return new Failure(`${id} has no change on record.${others} To reopen it: rounds task update ${id} --status pending`);
}

/** `on` is the goal's branch, if the later change is there and not in the project's folder. */
function entangled(id: string, files: string[], { on, undoneOn }: { on?: string; undoneOn?: string } = {}): Failure {
  const outcome = undoneOn ? `${id} is undone on ${undoneOn} only` : "Nothing was undone";
  const later = on ? `work on ${on}` : "edits in the project's folder";
  return new Failure(
    `${outcome}: later ${later} changed the same lines in ${files.join(", ")}. If that was a task, undo it first.${on ? "" : " To undo all but such a file, add: --keep FILE"}\nSee its change with: rounds task show ${id} --diff`,
  );
}

function outOfArchive(workspace: Workspace, current: State, id: string): Event[] {
  if (current.tasks.has(id)) return [];
  const { state, task } = withTask(workspace, current, id);
  return unarchive(task, workOf(state, id));
}
