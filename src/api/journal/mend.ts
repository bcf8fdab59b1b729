import { existsSync } from "node:fs";
import type { Event } from "../../core/board/event.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { DERIVED, keepReplaced } from "../../store/backup.ts";
import { isEditedBoard } from "../../store/journal/board-file.ts";
import { rewriteAfterMerge } from "../../store/journal/conflicts.ts";
import { loadState } from "../../store/journal/history.ts";
import { type Side, shared, sideText, startsWith } from "../../store/journal/journal-sides.ts";
import { type Ledger, ledgerOf, restoreDerived } from "../../store/journal/ledger.ts";
import { isMirrored, mirrorPath } from "../../store/journal/mirror.ts";
import { writeInside } from "../../store/journal/outputs.ts";
import { Writer } from "../../store/journal/writer.ts";
import { takeLock } from "../../store/lock/lock.ts";
import { BOARD, JOURNAL, shownPath, type Workspace } from "../../store/workspace.ts";
import { readText, replaceFile } from "../../system/files/files.ts";
import { freeStashes } from "../../system/git/stashes.ts";
import { theUser } from "../caller.ts";
import { heldBy } from "../fold.ts";
import { repoOf } from "../repo.ts";
import { wantedLanded, wantLanded } from "../run/to-land.ts";
import { describeEdit } from "./board-edit.ts";
import { commitsOf, foreignFiles, type Versions, versionsOf, worthResending } from "./health.ts";
import { forgetOtherMessages, restoreDeleted, restoreLost } from "./lost-files.ts";
import { tellUser, type Unapplied } from "./unapplied.ts";

/** `recorded` is this machine's mirror, and `journal` is the file as it is. */
export type Choice = "recorded" | "journal" | "ours" | "theirs";

export interface Mended {
  /** False if the journal was sound and stays as it was. */
  changed: boolean;
  commits: number;
  /** Copies of the replaced files, relative to the project. */
  copies: string[];
  unapplied: Unapplied[];
  /** How many of the journal's messages are not in the rooms. */
  missing: number;
  /** The files that came back from the backup, by their paths in the workspace. */
  restored: string[];
  inMerge: boolean;
  /** Whether the workspace's files were taken out of a stash, which git would otherwise refuse to pop. */
  stashFreed?: boolean;
  notes: string[];
}

export const SET_ASIDE =
  "These messages came with another journal, where ids may mean other tasks, and were not applied:";

/** Makes one version the journal, and sets aside the messages of the others. It is safe to rerun after a crash. */
export async function mend(workspace: Workspace, choice: Choice): Promise<Mended> {
  theUser(workspace, "choose a journal");
  const recorded = readText(mirrorPath(workspace)) ?? "";
  const mended = await makeJournal(workspace, choice);
  // In another history the same ids name other goals.
  if (mended.changed && choice !== "recorded") wantLanded(workspace, wantedLanded(workspace), false);
  const repo = mended.changed && !mended.inMerge && (await repoOf(workspace));
  if (!repo) return mended;
  const kept = [recorded, readText(mirrorPath(workspace)) ?? ""];
  const isKept = (journal: string): boolean => kept.some((text) => text.startsWith(journal));
  const superseded = { journal: JOURNAL, derived: DERIVED, isKept, board: BOARD, isEdited: isEditedBoard };
  return { ...mended, stashFreed: await freeStashes(repo, superseded) };
}

async function makeJournal(workspace: Workspace, choice: Choice): Promise<Mended> {
  const restored = choice === "recorded" ? restoreDeleted(workspace) : [];
  const locking = await takeLock(workspace, "command");
  if (locking.kind === "busy" && (choice !== "recorded" || !isMirrored(workspace))) throw heldBy(locking.holder);
  if (locking.kind === "busy") return restoreBesideRun(workspace, restored);
  const { side, ledger, ...put } = await versionsOf(workspace)
    .then((versions) => {
      const side = chosen(versions, choice);
      const ledger = ledgerOf(commitsOf(side));
      if (choice === "recorded") restored.push(...restoreLost(workspace, ledger));
      else forgetOtherMessages(workspace, ledger);
      return { ...putInPlace(workspace, versions, side, ledger), ledger };
    })
    .finally(locking.release);

  const notes: string[] = [];
  const writer = await Writer.open(workspace, "command", {
    boardEdited: (edit, state) => notes.push(describeEdit(workspace, edit, state)),
  });
  if (!(writer instanceof Writer)) throw heldBy(writer);
  try {
    restoreDerived(workspace, ledger);
    const foreign = foreignFiles(workspace, ledger);
    const unapplied = worthResending(foreign);
    const passedOver = foreign.map(({ file, hash }): Event => ({ kind: "message-folded", file, hash }));
    writer.commit([...passedOver, ...tellUser(SET_ASIDE, unapplied)]);
    writer.refreshBoard();
    const gone = [...ledger.messages.values()].filter(
      (m) => !m.refused && !existsSync(workspace.path("chatrooms", m.file)),
    );
    const changed = put.changed || put.inMerge || foreign.length + restored.length > 0;
    return { ...put, changed, commits: side.length, unapplied, missing: gone.length, restored, notes };
  } finally {
    writer.close();
  }
}

/** The live run owns the journal, so only missing files are restored. */
async function restoreBesideRun(workspace: Workspace, earlier: string[]): Promise<Mended> {
  const { recorded } = await versionsOf(workspace);
  const restored = [...earlier, ...restoreLost(workspace, ledgerOf(commitsOf(recorded)))];
  const nothingElse = { copies: [], unapplied: [], missing: 0, inMerge: false, notes: [] };
  return { changed: restored.length > 0, commits: recorded.length, restored, ...nothingElse };
}

function chosen({ sides, recorded, merge }: Versions, choice: Choice): Side {
  const [journal] = sides;
  // If the journal only extends the chosen version, keep it: nothing is lost.
  const newest = (side: Side): Side => (sides.length === 1 && startsWith(journal, side) ? journal : side);
  if (choice === "journal") {
    if (sides.length === 1) return journal;
    throw new Failure(`${JOURNAL} holds two histories. Choose one with: rounds journal keep ours, or keep theirs`);
  }
  if (choice === "recorded") {
    if (recorded.length > 0) return newest(recorded);
    throw new Failure(`This machine has recorded nothing to put back. Git may have an earlier ${JOURNAL}.`);
  }
  if (!merge) {
    throw new Failure(
      `${JOURNAL} is in no conflict, so there are no sides to choose from. Keep it as it is with: rounds journal accept`,
    );
  }
  return newest(merge[choice]);
}

function putInPlace(workspace: Workspace, { sides, stray, recorded, merge }: Versions, side: Side, ledger: Ledger) {
  const copies: string[] = [];
  const keepCopy = (path: string, name: string): void => {
    const copy = keepReplaced(workspace, path, name);
    if (copy) copies.push(copy);
  };
  const [journal, mirror] = [workspace.path(JOURNAL), mirrorPath(workspace)];
  const replaced = side !== sides[0] || sides.length > 1 || stray !== undefined;
  if (stray || sides.some((other) => !startsWith(side, other))) keepCopy(journal, "journal.jsonl");
  const forgets = !startsWith(side, recorded);
  if (forgets) keepCopy(mirror, "journal.jsonl");

  // Git rewound memory and checkpoints along with the journal.
  const regained = merge ? [] : commitsOf(side.slice(shared(side, sides[0]))).flatMap(({ events }) => events);
  const files = new Map(regained.flatMap((event) => (event.kind === "file-written" ? [[event.path, event.text]] : [])));
  for (const [path, text] of files) {
    if (readText(workspace.path(path)) === text) continue;
    keepCopy(workspace.path(path), path);
    writeInside(workspace, path, text);
  }
  if (replaced) replaceFile(journal, sideText(side));
  replaceFile(mirror, sideText(side));
  const other = merge && ledgerOf(commitsOf(startsWith(side, merge.ours) ? merge.theirs : merge.ours));
  const rewritten = rewriteAfterMerge(workspace, ledger, loadState(workspace).state, other);
  const kept = new Set([...copies, ...rewritten.flatMap(({ copy }) => copy ?? [])]);
  return {
    side,
    copies: [...kept].map((copy) => shownPath(workspace, copy)),
    changed: replaced || forgets || rewritten.length > 0,
    inMerge: merge !== undefined,
  };
}
