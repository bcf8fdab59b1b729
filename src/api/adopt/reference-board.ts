import { parseDocument, visit } from "yaml";
import { Failure } from "../../core/protocol/failure.ts";
import { isRecord } from "../../core/protocol/loose/data.ts";
import { readTime } from "../../core/protocol/message/file-name.ts";
import { decodeFile } from "../../core/protocol/text/decode.ts";
import { cleanLineEnds } from "../../core/protocol/text/plain-text.ts";
import { BOARD } from "../../store/workspace.ts";

export interface ReferenceBoard {
  /** When the old bot last ran, or 0. */
  updatedAt: number;
  nextId: number;
  entries: Record<string, unknown>[];
  /** Top-level keys that a board of `rounds` has no place for. */
  otherKeys: string[];
}

/** Raised from the YAML library's default of 100, since all tasks of a batch alias one anchored date. */
const MAX_ALIAS_COUNT = 100_000;

export function readReferenceBoard(bytes: Buffer): ReferenceBoard {
  const document = parseDocument(cleanLineEnds(decodeFile(bytes, BOARD)), {
    merge: true,
    uniqueKeys: false,
    logLevel: "silent",
  });
  const [error] = document.errors;
  if (error) refuse(error.message.replace(/ at line .*/s, ""), error.linePos?.[0].line);
  visit(document, {
    Scalar(_, node) {
      // `1.10` and `007` are text that only looks like a number.
      if (typeof node.value === "number" && JSON.stringify(node.value) !== node.source) node.value = node.source;
    },
  });
  let board: unknown;
  try {
    board = JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: MAX_ALIAS_COUNT })));
  } catch (error) {
    refuse((error as Error).message.split("\n")[0] ?? "");
  }
  // The old bot leaves an empty board if it is killed while writing. Accepting that would give old ids to new tasks.
  if (!isRecord(board) || !("tasks" in board)) refuse('it has no "tasks:" list');
  const { last_updated, next_id, tasks, ...others } = board;
  const entries = tasks ?? [];
  if (!Array.isArray(entries) || !entries.every(isRecord)) refuse('"tasks:" is not a list of tasks');
  const time = readTime(String(last_updated));
  return {
    updatedAt: time ? Date.parse(time) : 0,
    nextId: Number.isSafeInteger(Number(next_id)) ? Number(next_id) : 1,
    entries,
    otherKeys: Object.keys(others),
  };
}

function refuse(fault: string, line?: number): never {
  throw new Failure(
    `${BOARD}${line ? `:${line}` : ""}: ${fault}. Nothing was changed. Mend the board or get it back from git, and run rounds init again.`,
  );
}
