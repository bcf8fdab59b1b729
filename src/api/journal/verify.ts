import { rmSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { Commit } from "../../core/board/event.ts";
import { evolveCommit } from "../../core/board/evolve.ts";
import { commitSchema } from "../../core/board/schema/event.ts";
import { emptyState, type State } from "../../core/board/state.ts";
import { cleanLineEnds } from "../../core/protocol/text/plain-text.ts";
import { boardText, writeBoard } from "../../store/journal/board-file.ts";
import { openCache, type Snapshot, writeCache } from "../../store/journal/cache.ts";
import { rewriteAfterMerge } from "../../store/journal/conflicts.ts";
import { readJournal, START } from "../../store/journal/journal.ts";
import { type Ledger, ledgerOf, restoreDerived } from "../../store/journal/ledger.ts";
import { refuseRewound } from "../../store/journal/mirror.ts";
import { takeLock } from "../../store/lock/lock.ts";
import { Arrivals } from "../../store/rooms/arrivals.ts";
import { refuseForeign } from "../../store/rooms/foreign-receipts.ts";
import { hashOfPosted } from "../../store/rooms/rooms.ts";
import { type Stray, strayFiles } from "../../store/rooms/stray-files.ts";
import { BOARD, JOURNAL, refuseReplica, type Workspace } from "../../store/workspace.ts";
import { textDigest } from "../../system/files/digest.ts";
import { readBytes, readText } from "../../system/files/files.ts";
import { heldBy } from "../fold.ts";
import { describeEdit } from "./board-edit.ts";

/** Paths are from the workspace. */
export interface Verified {
  /** Whether everything matched the journal, or was repaired with nothing lost. */
  ok: boolean;
  commits: number;
  messages: number;
  tasks: number;
  /** The first field of each line of the journal that its format does not allow, such as `events.0.task.title`. */
  malformed: { line: number; field: string }[];
  /** Messages, receipts and archives whose text is no longer what the journal has. */
  changed: string[];
  /** Folded messages that are gone. */
  missing: string[];
  /** Files among the rooms that no fold reads. */
  stray: Stray[];
  /** What was gone, or had the conflict markers of a merge, and has been written again. */
  restored: string[];
  /** All but `same` and `unchecked` have been written again. The board is not checked while a run is writing it. */
  board: "same" | "missing" | "stale" | "edited" | "unchecked";
  /** Where an edit of the board went, and the commands that make it. */
  edit?: string;
  cache: "same" | "missing" | "wrong";
}

/** Replays the journal and compares the files with the result. Files derived from the journal are repaired. */
export async function verify(workspace: Workspace): Promise<Verified> {
  refuseReplica(workspace);
  const locking = await takeLock(workspace, "command");
  if (locking.kind === "busy" && locking.holder.kind !== "run") throw heldBy(locking.holder);
  try {
    const { snapshot, ledger, cache, malformed } = rebuild(workspace);
    const { state, position } = snapshot;
    refuseRewound(workspace);
    const { posted, mixedRooms } = new Arrivals(workspace).scan(state);
    refuseForeign(workspace, posted);

    const mends = locking.kind === "taken";
    const rewritten = mends ? rewriteAfterMerge(workspace, ledger, state).map(({ path }) => path) : [];
    const { changed, missing } = compareFiles(workspace, ledger, state);
    const restored = mends ? [...rewritten.filter((path) => path !== BOARD), ...restoreDerived(workspace, ledger)] : [];
    const board = mends ? mendBoard(workspace, state) : { board: "unchecked" as const };
    if (cache === "wrong") rmSync(workspace.local("round-start.json"), { force: true });
    if (mends || cache === "wrong") writeCache(workspace, snapshot);
    const ok =
      malformed.length + changed.length + missing.length === 0 && board.board !== "edited" && cache !== "wrong";
    const counts = { commits: position.seq, messages: ledger.messages.size, tasks: state.tasks.size };
    const stray = strayFiles(workspace, mixedRooms);
    return { ok, ...counts, malformed, changed, missing, restored, stray, ...board, cache };
  } finally {
    if (locking.kind === "taken") locking.release();
  }
}

function rebuild(workspace: Workspace): { snapshot: Snapshot; ledger: Ledger } & Pick<Verified, "cache" | "malformed"> {
  const caches = [openCache(workspace, "cache"), openCache(workspace, "round-start")];
  const unmatched = new Set(caches.filter((cached) => cached !== undefined));
  const snapshot: Snapshot = { state: emptyState(), position: START };
  const malformed: Verified["malformed"] = [];
  const compare = (): void => {
    for (const cached of unmatched) {
      const here = cached.position.sum === snapshot.position.sum;
      if (here && isDeepStrictEqual(asData(cached.state), asData(snapshot.state))) unmatched.delete(cached);
    }
  };
  function* commits(): Generator<Commit> {
    compare();
    for (const [commit, position] of readJournal(workspace.path(JOURNAL))) {
      const [issue] = commitSchema.safeParse(commit).error?.issues ?? [];
      if (issue) malformed.push({ line: commit.seq, field: issue.path.join(".") });
      evolveCommit(snapshot.state, commit);
      snapshot.position = position;
      compare();
      yield commit;
    }
  }
  const ledger = ledgerOf(commits());
  return { snapshot, ledger, malformed, cache: unmatched.size > 0 ? "wrong" : caches[0] ? "same" : "missing" };
}

/** Round-trips through JSON before comparing, since the cache cannot hold `undefined`. */
const asData = (state: State): unknown =>
  JSON.parse(JSON.stringify(state, (_, value) => (value instanceof Map || value instanceof Set ? [...value] : value)));

function compareFiles(workspace: Workspace, ledger: Ledger, state: State): Pick<Verified, "changed" | "missing"> {
  const [changed, missing]: [string[], string[]] = [[], []];
  for (const { file, hash, refused } of ledger.messages.values()) {
    const found = hashOfPosted(workspace, file);
    // A refused file changed nothing, so it may be deleted, or corrected for the next fold.
    if (refused !== undefined && (!found || state.refused.has(file))) continue;
    if (found !== hash) (found ? changed : missing).push(`chatrooms/${file}`);
  }
  for (const [path, text] of ledger.derived) {
    const bytes = readBytes(workspace.path(path));
    if (bytes && textDigest(bytes) !== textDigest(Buffer.from(text))) changed.push(path);
  }
  return { changed, missing };
}

function mendBoard(workspace: Workspace, state: State): Pick<Verified, "board" | "edit"> {
  const text = readText(workspace.path(BOARD));
  const edit = writeBoard(workspace, state);
  if (edit) return { board: "edited", edit: describeEdit(workspace, edit, state) };
  if (!text?.trim()) return { board: "missing" };
  return { board: cleanLineEnds(text) === boardText(state) ? "same" : "stale" };
}
