import { existsSync, statSync } from "node:fs";
import { Failure } from "../../core/protocol/failure.ts";
import { readFrom, replaceFile } from "../../system/files/files.ts";
import { JOURNAL, MIRROR, type Workspace } from "../workspace.ts";
import { appendLine, BrokenJournal, holds, lastSum, type Position, readJournal, START } from "./journal.ts";

const RECENT_BYTES = 16 * 1024;

/** A copy of the journal where git cannot rewind it. */
export const mirrorPath = (workspace: Workspace): string => workspace.local(MIRROR);

export const isMirrored = (workspace: Workspace): boolean =>
  lastSum(mirrorPath(workspace)) === lastSum(workspace.path(JOURNAL));

/** For a command that only reads: the workspace with the mirror as its journal, if git has rewound the journal itself. */
export function asRecorded(workspace: Workspace): Workspace {
  const [mirror, journal] = [mirrorPath(workspace), workspace.path(JOURNAL)];
  const size = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const end = { ...START, offset: size(journal), sum: lastSum(journal) ?? "" };
  if (size(mirror) <= end.offset || !holds(mirror, end)) return workspace;
  return { ...workspace, path: (...parts) => (parts[0] === JOURNAL ? mirror : workspace.path(...parts)) };
}

/** Whether the mirror is level with the journal. Throws if the journal has lost commits that the mirror has. */
export function checkMirror(workspace: Workspace, position: Position): boolean {
  const mirror = mirrorPath(workspace);
  if (!existsSync(mirror)) return position.seq === 0;
  if (lastSum(mirror) === position.sum) return true;
  refuseRewound(workspace);
  return false;
}

/** Throws if the journal has lost commits that the mirror has. It needs no lock, as the mirror is written second. */
export function refuseRewound(workspace: Workspace): void {
  const [mirror, journal] = [mirrorPath(workspace), workspace.path(JOURNAL)];
  const has = (sum: string, start: number): boolean => readFrom(journal, start).includes(`,"sum":"${sum}"}`);
  const last = lastSum(mirror);
  if (!existsSync(mirror) || (last && has(last, -RECENT_BYTES))) return;
  const end = endOf(mirror);
  if (end.seq === 0 || has(end.sum, 0)) return;
  throw new Failure(
    [
      `${JOURNAL} no longer holds all that this machine has recorded. A git stash, reset, checkout or merge does that.`,
      "  git stash pop            if it was a stash, puts everything back",
      "  rounds journal           shows what differs",
      "  rounds journal restore   puts back what was recorded here",
      "  rounds journal accept    goes on from the journal as it is now",
    ].join("\n"),
  );
}

export function copyToMirror(workspace: Workspace, { offset }: Position): void {
  replaceFile(mirrorPath(workspace), readFrom(workspace.path(JOURNAL), 0).subarray(0, offset));
}

export function appendToMirror(workspace: Workspace, line: string): void {
  const mirror = mirrorPath(workspace);
  appendLine(mirror, statSync(mirror, { throwIfNoEntry: false })?.size ?? 0, line, false);
}

/** The mirror is not fsynced, so a power cut may damage it. Its intact part still counts. */
function endOf(mirror: string): Position {
  let end = START;
  try {
    for (const [, position] of readJournal(mirror)) end = position;
  } catch (error) {
    if (!(error instanceof BrokenJournal)) throw error;
  }
  return end;
}
