import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { packageRoot } from "../../installation.ts";
import { isOwnBoard } from "../../store/journal/board-file.ts";
import { mirrorPath } from "../../store/journal/mirror.ts";
import { BOARD, JOURNAL, openWorkspace, USUAL_NAMES, underOtherName } from "../../store/workspace.ts";
import { upToCheckout } from "../../system/files/checkout.ts";
import { readText } from "../../system/files/files.ts";
import { upFrom } from "../../system/files/folders.ts";
import { MANIFEST } from "./manifest.ts";

export interface Destination {
  root: string;
  found: "nothing" | "workspace" | "reference";
}

/** Where `init` works: the folder asked for, else a workspace that is already there, else `system-agents`. */
export function destinationOf(cwd: string, dest: string | undefined, force: boolean): Destination {
  const root = dest ? resolve(cwd, dest) : (nearestWorkspace(cwd) ?? underOtherName(cwd) ?? join(cwd, "system-agents"));
  if (root === packageRoot) throw new Failure(`${root} is rounds itself. Name a folder in your project with --dest.`);
  if (!existsSync(root)) return { root, found: "nothing" };
  if (!statSync(root).isDirectory()) throw new Failure(`${root} is a file. Name a folder with --dest.`);
  if (existsSync(join(root, JOURNAL))) return { root, found: "workspace" };
  // Git has removed the journal. The first fold reports that, and offers to restore it.
  if (existsSync(mirrorPath(openWorkspace(root)))) return { root, found: "nothing" };
  const board = readText(join(root, BOARD));
  if (board !== undefined && !isOwnBoard(board)) return { root, found: "reference" };
  if (board !== undefined) {
    throw new Failure(
      `${root} has a board but no ${JOURNAL}, which the board follows from. Get that back from git or a backup. To start an empty board instead, move ${BOARD} away.`,
    );
  }
  const halfMade = existsSync(join(root, MANIFEST)) || existsSync(join(root, "chatrooms"));
  if (!force && !halfMade && readdirSync(root).some((name) => name !== ".DS_Store")) {
    throw new Failure(
      `${root} holds other files. Name a new folder, such as --dest ${join(dest ?? ".", "system-agents")}, or add --force to use this one.`,
    );
  }
  return { root, found: "nothing" };
}

function nearestWorkspace(cwd: string): string | undefined {
  const isWorkspace = (root: string) => [JOURNAL, BOARD].some((mark) => existsSync(join(root, mark)));
  return (upToCheckout(cwd) ?? upFrom(cwd))
    .flatMap((folder) => [...USUAL_NAMES.map((name) => join(folder, name)), folder])
    .find(isWorkspace);
}
