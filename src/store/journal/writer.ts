import { existsSync } from "node:fs";
import { type Commit, changesBoard, changesMemory, type Event } from "../../core/board/event.ts";
import type { State } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { withChanges } from "../../core/protocol/settings/config-changes.ts";
import { readFrom } from "../../system/files/files.ts";
import { redactData } from "../../system/secrets/redact.ts";
import { backUp, backUpMessage, refreshBackup } from "../backup.ts";
import { editSettingsFile } from "../edit-settings-file.ts";
import { type Holder, takeLock } from "../lock/lock.ts";
import { CONFIG, deletedWorkspace, JOURNAL, refuseReplica, type Workspace } from "../workspace.ts";
import { type EditedBoard, writeBoard } from "./board-file.ts";
import { type CacheMark, refreshCache } from "./cache.ts";
import { loadState } from "./history.ts";
import { appendLine, holds, journalLine, type Position, readJournal } from "./journal.ts";
import { refreshIndex } from "./journal-index.ts";
import { appendToMirror, checkMirror, copyToMirror } from "./mirror.ts";
import { outputsOf, writeInside, writeMemoryIndex } from "./outputs.ts";
import { keepRoundStart } from "./past-rounds.ts";
import { nextCommit, Recorder } from "./recorder.ts";

/** A run is not latency-sensitive, so it lets the cache fall further behind than a command does. */
const RUN_SLACK = 256 * 1024;

export interface WriterListener {
  committed?(commit: Commit, before: State, after: State): void;
  boardEdited?(edit: EditedBoard, state: State): void;
}

/** The holder of the workspace's lock, and so the only one who adds to the journal. */
export class Writer extends Recorder {
  private position: Position;
  private mark: CacheMark;
  /** A commit that is in the journal, but whose files could not all be written. */
  private unfinished?: { commit: Commit; line: string; before: State };

  /** Takes the lock. If it is busy, returns its holder instead. */
  static async open(
    workspace: Workspace,
    kind: Holder["kind"],
    listener: WriterListener = {},
  ): Promise<Writer | Holder> {
    refuseReplica(workspace);
    const locking = await takeLock(workspace, kind);
    if (locking.kind === "busy") return locking.holder;
    try {
      return new Writer(workspace, locking.release, listener);
    } catch (error) {
      locking.release();
      throw error;
    }
  }

  private constructor(
    readonly workspace: Workspace,
    private readonly release: () => void,
    private readonly listener: WriterListener,
  ) {
    const { state, position, mark } = loadState(workspace);
    super(state);
    this.position = position;
    this.mark = mark;
    const isMirrored = checkMirror(workspace, this.position);
    refreshBackup(workspace);
    if (isMirrored) return;
    // The mirror is written last, so a crash may have left the last commit's files unwritten. Write them again.
    let last: Commit | undefined;
    for (const [commit] of readJournal(workspace.path(JOURNAL))) last = commit;
    if (last) this.writeOutputs(last);
    if (last?.events.some(changesBoard)) this.refreshBoard();
    copyToMirror(workspace, this.position);
  }

  /** Brings `board.yaml` in line with the state, whatever has happened to it. */
  override refreshBoard(before: State = this.state): void {
    const edit = writeBoard(this.workspace, this.state);
    if (edit) this.listener.boardEdited?.(edit, before);
  }

  override close(): void {
    this.keepCache();
    this.release();
  }

  protected append(events: Event[]): void {
    // Finish the previous commit's files first, as crash recovery rewrites only the last commit's.
    this.finish();
    const { workspace, position } = this;
    const path = workspace.path(JOURNAL);
    const confirm = (): void => {
      if (!existsSync(path)) throw deletedWorkspace(workspace);
      if (!holds(path, position) || readFrom(path, position.offset).includes('"sum":"'))
        throw new Failure(
          `${JOURNAL} was changed while rounds was using it, perhaps by git. Nothing is lost. See: rounds journal`,
        );
    };
    // Redact secrets, as the journal is committed with the project. This also covers hand-written messages.
    const commit = nextCommit(position, redactData(events));
    const { line, sum } = journalLine(commit, position.sum);
    // Skip the fsync for a mere phase change: no file depends on it, and the next commit syncs it too.
    const sync = events.some(({ kind }) => kind !== "phase-began");
    const offset = appendLine(path, position.offset, line, sync, confirm);
    this.position = { offset, seq: commit.seq, at: commit.at, sum };

    const before = this.state;
    this.apply(commit);
    this.unfinished = { commit, line, before };
    this.finish();
  }

  private finish(): void {
    if (!this.unfinished) return;
    const { commit, line, before } = this.unfinished;
    this.writeOutputs(commit);
    if (commit.events.some(changesBoard)) this.refreshBoard(before);
    appendToMirror(this.workspace, line);
    this.unfinished = undefined;
    this.keepCache(RUN_SLACK);
    this.listener.committed?.(commit, before, this.state);
  }

  private writeOutputs(commit: Commit): void {
    for (const [path, text] of outputsOf(commit)) {
      writeInside(this.workspace, path, text);
      if (!path.startsWith("tasks/")) backUp(this.workspace, path);
    }
    for (const event of commit.events) {
      if (event.kind === "message-folded") backUpMessage(this.workspace, event.file);
      if (event.kind === "config-changed")
        editSettingsFile(this.workspace, CONFIG, (text) => withChanges(text, event.changes));
    }
    // Roles and the config may be edited while a run is live.
    if (commit.events.some(({ kind }) => kind === "team-changed" || kind === "turn-ended"))
      refreshBackup(this.workspace);
    if (commit.events.some(changesMemory)) writeMemoryIndex(this.workspace, this.state);
  }

  private keepCache(slack?: number): void {
    this.mark = refreshCache(this.workspace, "cache", { state: this.state, position: this.position }, this.mark, slack);
    // If git has changed the journal, the next commit says so.
    if (!holds(this.workspace.path(JOURNAL), this.position)) return;
    if (refreshIndex(this.workspace, this.position)) keepRoundStart(this.workspace, this.state);
  }
}
