import type { Commit, Event } from "../core/board/event.ts";
import { finish, nextGate } from "../core/board/gates.ts";
import { goalBranchOf } from "../core/board/parts.ts";
import { handTurns, headlessTurns, liveTurns, openTasks, type State, workOf } from "../core/board/state.ts";
import { Failure } from "../core/protocol/failure.ts";
import { Writer } from "../store/journal/writer.ts";
import { askRun } from "../store/lock/control.ts";
import type { Holder } from "../store/lock/lock.ts";
import { loadSettings } from "../store/settings.ts";
import type { Workspace } from "../store/workspace.ts";
import { Context, contextOnDisk } from "../turns/context.ts";
import type { RunEvent } from "../turns/run-event.ts";
import { describeEdit } from "./journal/board-edit.ts";
import { repoOf } from "./repo.ts";

/** `run` is the live run, which has the lock and does the folding. */
export type Folded =
  | { kind: "folded"; commits: Commit[]; notes: string[]; state: State; mixedRooms: string[] }
  | { kind: "busy"; run: Holder };

/** Folds now, without moving the phase. `more` is recorded in the same commit. */
export async function fold(workspace: Workspace, ...more: Event[]): Promise<Folded> {
  const commits: Commit[] = [];
  const notes: string[] = [];
  const context = await openContext(workspace, "command", (event) => {
    if (event.kind === "committed") commits.push(event.commit);
    if (event.kind === "note") notes.push(event.text);
  });
  if (!(context instanceof Context)) return { kind: "busy", run: context };
  try {
    await catchUpOnTurns(context);
    context.store.fold(...more);
    await finishUnchanged(context);
    context.store.journal.refreshBoard();
    return { kind: "folded", commits, notes, state: context.state, mixedRooms: context.store.mixedRooms };
  } finally {
    context.store.journal.close();
  }
}

/** Finishes in-place work that has its last verdict, if its files are unchanged. Otherwise a run checks it again. */
async function finishUnchanged(context: Context): Promise<void> {
  const { state, workspace } = context;
  const approved = openTasks(state).filter(
    (task) => task.status === "in-review" && !nextGate(state, task) && !goalBranchOf(state, task.id),
  );
  if (approved.length === 0) return;
  const { projectTree } = await import("../turns/folders/in-place.ts");
  const tree = await projectTree({ workspace, repo: await repoOf(workspace) });
  for (const task of approved)
    if (workOf(state, task.id).report?.tree === tree) context.store.commit(finish(context.state, task, Date.now()));
}

/** Reads the rooms, and closes the turns that a killed run left open and those that people have finished. */
export async function catchUpOnTurns(context: Context): Promise<void> {
  if (headlessTurns(context.state).length > 0) await (await import("../turns/recover.ts")).recover(context);
  else await context.store.refresh();
  if (handTurns(context.state).length > 0) await (await import("../turns/by-hand.ts")).closeHandTurnsOver(context);
}

/** Folds now, in this process or in the live run. */
export async function foldAnywhere(workspace: Workspace): Promise<void> {
  while ((await askRun(workspace, { kind: "fold" })) === "no-run" && (await fold(workspace)).kind === "busy");
}

/** Takes the lock, or returns the run that has it. The caller closes the context's writer. */
export async function openContext(
  workspace: Workspace,
  kind: Holder["kind"],
  emit: (event: RunEvent) => void,
  needsGit = kind === "run",
): Promise<Context | Holder> {
  const settings = loadSettings(workspace);
  const writer = await Writer.open(workspace, kind, {
    committed: (commit, before, after) => emit({ kind: "committed", commit, before, after }),
    boardEdited: (edit, state) => emit({ kind: "note", text: describeEdit(workspace, edit, state) }),
  });
  if (!(writer instanceof Writer)) {
    if (writer.kind === "run") return writer;
    throw heldBy(writer);
  }
  try {
    const repo = needsGit || liveTurns(writer.state).length > 0 ? await repoOf(workspace) : undefined;
    return contextOnDisk(workspace, writer, settings, { repo, emit });
  } catch (error) {
    writer.close();
    throw error;
  }
}

export const heldBy = ({ kind, pid }: Holder): Failure =>
  new Failure(
    kind === "run"
      ? `A run is live (process ${pid}). End it first with: rounds stop`
      : `Another rounds command (process ${pid}) has held this workspace for a minute. End it, and try again.`,
  );
