import { parseDocument } from "yaml";
import type { Posted } from "../../core/board/fold.ts";
import { isRecord } from "../../core/protocol/loose/data.ts";
import { BOT } from "../../core/protocol/message/message.ts";
import { roomFiles } from "../../store/journal/ledger.ts";
import { readPosted } from "../../store/rooms/rooms.ts";
import type { Workspace } from "../../store/workspace.ts";
import { readText } from "../../system/files/files.ts";
import type { Position } from "./positions.ts";
import type { ReferenceBoard } from "./reference-board.ts";

/** The rooms' messages, grouped by how the old bot handled them. Each group is in order. */
export interface Sorted {
  /** Plain messages, and everything that the old bot has already processed. */
  old: Posted[];
  /** The old messages that asked for a board change which was never applied. */
  dropped: Posted[];
  /** The messages that the old bot had not yet processed. */
  pending: Posted[];
}

const APPLIED_TYPES = ["task-create", "task-claim", "task-update", "task-done"];

export const nameOf = ({ file, room }: Posted): string => file.slice(room.length + 1);

/**
 * Splits at the old bot's read cursor. Refolding old messages with our more lenient parser would create the tasks that
 * it dropped, and shift every later id.
 */
export function sortMessages(workspace: Workspace, board: ReferenceBoard, cursor: Position | undefined): Sorted {
  const all = roomFiles(workspace).flatMap((file) => readPosted(workspace, file) ?? []);
  all.sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1));
  const replies = all.filter(isReply);
  // The cursor is often not in git. The old bot replies in the room that asked, so fall back to its last reply there.
  const lastReplies = new Map(replies.map((reply) => [reply.room, nameOf(reply)]));
  const traces = [
    ...board.entries.map(({ title }) => String(title)),
    ...replies.map(({ reading }) => (reading.kind === "message" ? reading.message.body : "")),
  ].join("\n");

  const sorted: Sorted = { old: [], dropped: [], pending: [] };
  for (const posted of all) {
    const { reading, room } = posted;
    if (isReply(posted) || (reading.kind === "message" && ["message", "turn-end"].includes(reading.message.type))) {
      sorted.old.push(posted);
      continue;
    }
    const passed = nameOf(posted) <= (cursor?.get(room) ?? lastReplies.get(room) ?? "");
    const header = headerForReference(workspace, posted);
    const understood = APPLIED_TYPES.includes(String(header?.type));
    // The cursor stops at the last file that the old bot could parse, although it saw every file up to its last run.
    if (!passed && (understood || posted.at > board.updatedAt)) sorted.pending.push(posted);
    else {
      sorted.old.push(posted);
      if (!understood || leftNoTrace(posted, header?.subject, traces)) sorted.dropped.push(posted);
    }
  }
  return sorted;
}

const isReply = ({ reading }: Posted): boolean =>
  (reading.kind === "message" ? reading.message.from : reading.from) === BOT;

/** Parses a header as the old bot did: strict YAML up to the next `---`, even in the middle of a line. */
function headerForReference(workspace: Workspace, { file, reading }: Posted): Record<string, unknown> | undefined {
  if (!file.endsWith(".md")) return undefined;
  try {
    if (reading.kind === "fault" && reading.unreadable) return undefined;
    const header = /^---(.*?)---/s.exec(readText(workspace.path("chatrooms", file)) ?? "")?.[1] ?? "";
    const document = parseDocument(header, { uniqueKeys: false, logLevel: "silent" });
    const fields: unknown = document.errors.length === 0 && document.toJS();
    return isRecord(fields) ? fields : undefined;
  } catch {
    return undefined;
  }
}

/** Detects a lost `task-create`: one stamped before the cursor that shows up neither on the board nor in a reply. */
function leftNoTrace({ reading }: Posted, subject: unknown, traces: string): boolean {
  if (reading.kind !== "message" || reading.message.type !== "task-create") return false;
  const titles = reading.message.tasks?.map(({ title = "" }) => title.replace(/ #.*/s, "")) ?? [subject];
  return !titles.some((title) => typeof title !== "string" || traces.includes(title));
}
