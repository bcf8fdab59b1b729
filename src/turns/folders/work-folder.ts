import { rmSync } from "node:fs";
import { sendBack } from "../../core/board/gates.ts";
import { handTurns } from "../../core/board/state.ts";
import type { Place, Turn, TurnEnd } from "../../core/board/turn.ts";
import type { Workspace } from "../../store/workspace.ts";
import { readJson, writeJson } from "../../system/files/files.ts";
import { redact } from "../../system/secrets/redact.ts";
import type { Context } from "../context.ts";
import { consultationFolder } from "./consultation.ts";
import { inPlace } from "./in-place.ts";
import { reviewCopy } from "./review-copy.ts";
import { scratch } from "./scratch.ts";
import { codeFault, documentFault } from "./stage-document.ts";
import { reviewDiff } from "./task-diff.ts";
import { isTaskFault } from "./task-fault.ts";
import { endWatch } from "./watch-folder.ts";
import { worktree } from "./worktree.ts";

/** A turn's prepared work folder. `before` is its state at the start, in the form that its `FolderKind` compares. */
export interface WorkFolder {
  cwd: string;
  before?: string;
  /** In place: when `before` was taken. */
  since?: number;
  conflicts?: string[];
  /** The line and output of a `setup` that fails on the task's own work. */
  setupFailure?: string;
  /** The worktree that a scratch folder's outputs go to, if its task is isolated. */
  target?: WorkFolder;
}

export type Collected = Pick<TurnEnd, "changed" | "mayHaveChanged" | "span" | "fault"> & { files: string[] };

export type TaskTurn = Turn & { task: string };

export interface FolderKind {
  /** Throws a `Failure` if the folder cannot be made ready. */
  prepare(context: Context, turn: TaskTurn, signal: AbortSignal): Promise<WorkFolder>;
  /** Saves an execute turn's work. A later run may call it, so it must depend only on `workFolder`. */
  collect(
    context: Context,
    turn: TaskTurn,
    workFolder: WorkFolder,
    reported: boolean,
    signal: AbortSignal,
  ): Promise<Collected>;
}

const KINDS: Record<Place, FolderKind> = { "in-place": inPlace, worktree, scratch };

const recordPath = (workspace: Workspace, turn: string): string => workspace.local("turns", `${turn}.folder.json`);

/** Release 0.1.0's name for the record. A run of that release may have been killed mid-turn. */
const oldRecordPath = (workspace: Workspace, turn: string): string => workspace.local("turns", `${turn}.site.json`);

/** Where a live turn is working. */
export const workFolderOf = (workspace: Workspace, turn: string): WorkFolder | undefined =>
  readJson(recordPath(workspace, turn)) ?? readJson(oldRecordPath(workspace, turn));

export async function prepareFolder(
  context: Context,
  turn: Turn,
  signal: AbortSignal,
): Promise<WorkFolder & { diff?: string }> {
  const { workspace, repo } = context;
  const { task } = turn;
  if (!task) return { cwd: (await consultationFolder(context, turn, signal)) ?? workspace.project };
  const own = { ...turn, task };
  const workFolder =
    turn.kind === "review"
      ? { cwd: await reviewCopy(context, own, signal) }
      : await prepareForWork(context, own, signal);
  writeJson(recordPath(workspace, turn.id), workFolder);
  return turn.kind === "review"
    ? { ...workFolder, diff: await reviewDiff(repo, context.store.preview().state, task) }
    : workFolder;
}

/**
 * Runs `beforeWork` before the snapshot, since files that it writes in the project's folder must not count as the
 * turn's.
 */
async function prepareForWork(context: Context, turn: TaskTurn, signal: AbortSignal): Promise<WorkFolder> {
  const isolated = turn.place === "worktree";
  if (!isolated) await context.ports.beforeWork?.(turn, context.workspace.project, signal);
  const workFolder = await KINDS[turn.place].prepare(context, turn, signal);
  if (isolated) await context.ports.beforeWork?.(turn, workFolder.cwd, signal);
  return workFolder;
}

export async function collectFolder(
  context: Context,
  turn: Turn,
  reported: boolean,
  signal: AbortSignal,
): Promise<Collected> {
  const { task } = turn;
  const workFolder = workFolderOf(context.workspace, turn.id);
  if (!task || !workFolder || turn.kind !== "execute") return { changed: false, files: [] };
  // A report in a hand-written file does not carry the turn's id, and the board may have taken it already.
  const { status } = context.store.preview().state.tasks.get(task) ?? {};
  const taken = status === "in-review" || status === "done";
  const collected = await KINDS[turn.place]
    .collect(context, { ...turn, task }, workFolder, reported || taken, signal)
    .catch(uncollected);
  if (collected.span) excludeFromHandTurns(context, turn, collected.span.after);
  if (reported || taken)
    collected.fault ??=
      documentFault(context.state, task, workFolder.cwd) ?? (await codeFault(context, task, collected.span));
  if (!collected.fault || reported || !taken) return collected;
  context.store.fold();
  const now = context.state.tasks.get(task);
  if (now) context.store.commit(sendBack(context.state, now, collected.fault));
  // Sending it back cost an attempt. Mark it as changed, so that an idle turn does not cost a second one.
  return { ...collected, changed: true };
}

/** A turn whose work cannot be collected must still end, or every later run would fail to recover it. */
function uncollected(error: unknown): Collected {
  if (!isTaskFault(error)) throw error;
  return {
    changed: true,
    files: [],
    fault: { cause: "its files could not be recorded", evidence: redact(error.message) },
  };
}

/**
 * Moves the starting snapshot of any open in-place turn by hand, so that this turn's changes do not count as theirs
 * too.
 */
function excludeFromHandTurns({ state, workspace }: Context, ended: Turn, tree: string): void {
  for (const { id, place } of handTurns(state)) {
    const folder = id !== ended.id && place === "in-place" && workFolderOf(workspace, id);
    if (folder) writeJson(recordPath(workspace, id), { ...folder, before: tree });
  }
}

/** Deletes the work folder's record. Call it once the turn's end is in the journal. */
export function forgetFolder(workspace: Workspace, turn: string): void {
  for (const path of [recordPath, oldRecordPath]) rmSync(path(workspace, turn), { force: true });
  endWatch(workspace, turn);
}
