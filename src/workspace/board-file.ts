import { renderBoard } from "../board/render.ts";
import type { State } from "../board/state.ts";
import { digest } from "./digest.ts";
import { readText, replaceFile } from "./files.ts";
import { BOARD, type Workspace } from "./workspace.ts";

/** The sum in the first line tells a board that is merely out of date from one that someone has edited. */
const withHeading = (body: string): string =>
  `# Written by the rounds bot. Change it with \`rounds task\`, not here. ${digest(body)}\n${body}`;

export const boardText = (state: State): string => withHeading(renderBoard(state));

export interface EditedBoard {
  text: string;
  savedAs: string;
}

/** Makes `board.yaml` show this state. An edit by hand is saved aside first, and returned. */
export function writeBoard(workspace: Workspace, state: State): EditedBoard | undefined {
  const wanted = boardText(state);
  const text = (readText(workspace.path(BOARD)) ?? "").replaceAll("\r\n", "\n");
  if (text === wanted) return undefined;
  const edited = text.trim() && text !== withHeading(text.slice(text.indexOf("\n") + 1));
  const savedAs = edited && `tasks/board.edited-${digest(text).slice(0, 8)}.yaml`;
  if (savedAs) replaceFile(workspace.path(savedAs), text);
  replaceFile(workspace.path(BOARD), wanted);
  return savedAs ? { text, savedAs } : undefined;
}
