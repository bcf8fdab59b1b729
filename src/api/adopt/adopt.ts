import { readFileSync } from "node:fs";
import { audience } from "../../core/board/audience.ts";
import type { Event } from "../../core/board/event.ts";
import type { Posted } from "../../core/board/fold.ts";
import type { Team } from "../../core/board/team.ts";
import { BOT, USER } from "../../core/protocol/message/message.ts";
import { referenceCopy } from "../../store/journal/board-file.ts";
import { journalLine, START } from "../../store/journal/journal.ts";
import { loadSettings } from "../../store/settings.ts";
import { BOARD, JOURNAL, type Workspace } from "../../store/workspace.ts";
import { createFile } from "../../system/files/files.ts";
import { tellUser, type Unapplied, unappliedOf } from "../journal/unapplied.ts";
import { nameOf, sortMessages } from "./messages.ts";
import { type Position, readPositions } from "./positions.ts";
import { readReferenceBoard } from "./reference-board.ts";
import { adoptTasks, agentOf } from "./tasks.ts";

export interface Adoption {
  tasks: number;
  /** The path of the adopted system-agents-template board, relative to the workspace. */
  copy: string;
  dropped: Unapplied[];
  notes: string[];
}

export const DROPPED = "The old bot dropped these messages in silence. They were not applied, so that no id shifts:";

/** Throws if the board is one that `adopt` would refuse. */
export const checkAdoptable = (workspace: Workspace): void =>
  void readReferenceBoard(readFileSync(workspace.path(BOARD)));

/**
 * Adopts a system-agents-template workspace ("the reference" in this folder) by writing a journal whose first commit
 * holds its current state. The journal is written atomically and before any other change, so an interrupted adoption
 * can be rerun.
 */
export function adopt(workspace: Workspace): Adoption {
  const bytes = readFileSync(workspace.path(BOARD));
  const board = readReferenceBoard(bytes);
  const { team } = loadSettings(workspace);
  const { tasks, nextId, notes } = adoptTasks(board, team);
  const found = [...readPositions(workspace, (note) => notes.push(note))];
  const positions = new Map(found.map(([name, position]) => [agentOf(name, team), position]));
  const { old, dropped, pending } = sortMessages(workspace, board, positions.get(BOT));
  const unapplied = dropped.map(unappliedOf);
  const copy = referenceCopy(bytes.toString());
  if (board.otherKeys.length > 0) notes.push(`The board's ${board.otherKeys.join(", ")} is only in ${copy} now.`);

  const events: Event[] = [
    { kind: "team-changed", team },
    ...tasks.map((task): Event => ({ kind: "task-created", task })),
    ...tasks
      .filter(({ status }) => status === "blocked")
      .map(
        ({ id, blocked = "" }): Event => ({
          kind: "task-blocked",
          id,
          reason: { kind: "stated", text: blocked },
          raisedTo: USER,
          count: 0,
        }),
      ),
    { kind: "ids-reserved", next: nextId },
    ...old.flatMap((posted) => recorded(posted, team, positions)),
    ...readEarly(pending, positions),
    ...tellUser(DROPPED, unapplied),
  ];
  createFile(workspace.path(copy), bytes.toString(), { sync: true });
  createFile(workspace.path(JOURNAL), journalLine({ seq: 1, at: Date.now(), events }, START.sum).line, { sync: true });
  return { tasks: tasks.length, copy, dropped: unapplied, notes };
}

const hasRead = (position: Position | undefined, posted: Posted): boolean =>
  nameOf(posted) <= (position?.get(posted.room) ?? "");

/** Records an old message without applying it. It stays unread mail for agents who have not read that far. */
function recorded(posted: Posted, team: Team, positions: Map<string, Position>): Event[] {
  const { file, room, at, hash, reading } = posted;
  if (reading.kind === "fault") return [{ kind: "message-folded", file, hash }];
  const from = agentOf(reading.message.from, team);
  const folded: Event = { kind: "message-folded", file, hash, from };
  if (from === BOT) return [folded];
  const { rank, ...readers } = audience(team, room, { ...reading.message, from });
  const behind = (name: string): boolean => name !== USER && !hasRead(positions.get(name), posted);
  const [unread, wakes] = [readers.unread.filter(behind), readers.wakes.filter(behind)];
  return unread.length > 0
    ? [folded, { kind: "mail-sent", mail: { id: file, at, from, rank, unread, wakes } }]
    : [folded];
}

const readEarly = (pending: Posted[], positions: Map<string, Position>): Event[] =>
  [...positions].flatMap(([by, position]) => {
    const ids = pending.filter((posted) => hasRead(position, posted)).map(({ file }) => file);
    return ids.length > 0 && by !== BOT ? [{ kind: "mail-read", by, ids }] : [];
  });
