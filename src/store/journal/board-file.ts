import { existsSync } from "node:fs";
import { renderBoard } from "../../core/board/render.ts";
import type { State } from "../../core/board/state.ts";
import { formatTime } from "../../core/protocol/message/file-name.ts";
import { cleanLineEnds } from "../../core/protocol/text/plain-text.ts";
import { digest } from "../../system/files/digest.ts";
import { readText } from "../../system/files/files.ts";
import { BOARD, type Workspace } from "../workspace.ts";
import { replay } from "./history.ts";
import { writeInside } from "./outputs.ts";

const HEADING = "# Written by the rounds bot.";

/** The checksum in the first line tells a stale board from one that was edited by hand. */
const withHeading = (body: string): string =>
  `${HEADING} Change it with \`rounds task\`, not here. ${digest(body)}\n${body}`;

export const boardText = (state: State): string => withHeading(renderBoard(state));

export const isEditedBoard = (text: string): boolean =>
  !!text.trim() && text !== withHeading(text.slice(text.indexOf("\n") + 1));

export const isOwnBoard = (text: string): boolean => text.includes(HEADING);

/** Where the board of an adopted workspace is kept. */
export const referenceCopy = (text: string): string => copyName("reference", cleanLineEnds(text));

const copyName = (kind: string, text: string): string => `tasks/board.${kind}-${digest(text).slice(0, 8)}.yaml`;

export interface EditedBoard {
  text: string;
  savedAs: string;
}

/**
 * The state that a hand edit was based on, found by the heading's checksum. The editor may have had the file open
 * through later folds, whose changes the user did not mean to undo.
 */
export function editedFrom(workspace: Workspace, text: string, current: State): State {
  const [heading, updated = ""] = text.split("\n", 2);
  const isIt = (state: State): boolean =>
    (state.updatedAt === null || updated.includes(formatTime(state.updatedAt))) &&
    boardText(state).startsWith(`${heading}\n`);
  if (isIt(current) || !isOwnBoard(text)) return current;
  for (const [, state] of replay(workspace)) if (isIt(state)) return state;
  return current;
}

/** Makes `board.yaml` show this state. An edit by hand is saved aside first, and returned. */
export function writeBoard(workspace: Workspace, state: State): EditedBoard | undefined {
  const wanted = boardText(state);
  const found = readText(workspace.path(BOARD)) ?? "";
  if (found === wanted) return undefined;
  const text = cleanLineEnds(found);
  if (text === wanted) return undefined;
  const edited = isEditedBoard(text) && !existsSync(workspace.path(referenceCopy(text)));
  const savedAs = edited && copyName("edited", text);
  if (savedAs) writeInside(workspace, savedAs, found);
  writeInside(workspace, BOARD, wanted);
  return savedAs ? { text, savedAs } : undefined;
}
