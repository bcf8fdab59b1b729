import { rmSync } from "node:fs";
import { MEMORY_INDEX } from "../../core/board/memory-index.ts";
import type { State } from "../../core/board/state.ts";
import { ifPossible, readText } from "../../system/files/files.ts";
import { keepReplaced } from "../backup.ts";
import { readInside } from "../inside.ts";
import { BOARD, type Workspace } from "../workspace.ts";
import type { Ledger } from "./ledger.ts";
import { writeInside, writeMemoryIndex } from "./outputs.ts";

const CONFLICT = /^<{7} [\s\S]*?^={7}\r?$[\s\S]*?^>{7} /m;
const MARKER_LINE = /^([<|>]{7} .*|={7})\r?\n/gm;
/** The bot writes these only once. After that they belong to the user. */
const USERS_OWN = /^agents\/[^/]+\/(role|CLAUDE)\.md$/;

const hasConflict = (text = ""): boolean => CONFLICT.test(text);

export interface Rewritten {
  path: string;
  /** Where the replaced version is kept. */
  copy?: string;
}

/**
 * Writes again what a merge has left with conflict markers, or with the text of `other`, the journal that was not kept.
 * The board is only removed: the caller writes it next.
 */
export function rewriteAfterMerge(workspace: Workspace, ledger: Ledger, state: State, other?: Ledger): Rewritten[] {
  const rewritten: Rewritten[] = [];
  const backUpFirst = (path: string) =>
    rewritten.push({ path, copy: keepReplaced(workspace, workspace.path(path), path) });
  for (const [path, text] of [...ledger.written, ...ledger.derived]) {
    // There is a receipt for each fold, and nearly all are intact. Skip those before the slower check for links.
    if (ledger.derived.has(path) && ifPossible(() => readText(workspace.path(path))) === text) continue;
    const found = readInside(workspace, path);
    if (found === undefined || found === text || USERS_OWN.test(path)) continue;
    if (!hasConflict(found) && found !== other?.written.get(path)) continue;
    backUpFirst(path);
    writeInside(workspace, path, text);
  }
  if (hasConflict(readInside(workspace, BOARD))) {
    backUpFirst(BOARD);
    rmSync(workspace.path(BOARD));
  }
  const index = readInside(workspace, MEMORY_INDEX);
  if (index && hasConflict(index)) {
    backUpFirst(MEMORY_INDEX);
    // Keep the user's own lines from both sides.
    writeInside(workspace, MEMORY_INDEX, index.replace(MARKER_LINE, ""));
  }
  if (index !== undefined || state.memory.size > 0) writeMemoryIndex(workspace, state);
  return rewritten;
}
