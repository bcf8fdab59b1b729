import { lstatSync } from "node:fs";
import { Failure } from "../core/protocol/failure.ts";
import { leavesFolder } from "../core/protocol/names.ts";
import { ifPossible, readText } from "../system/files/files.ts";
import type { Workspace } from "./workspace.ts";

/** Why a workspace path, written with `/`, could escape the workspace, if it could. The path need not exist. */
export function escapeFault(workspace: Workspace, path: string): string | undefined {
  if (leavesFolder(path)) return `${path} is outside the workspace`;
  const parts = path.split("/");
  const link = parts.map((_, n) => parts.slice(0, n + 1).join("/")).find((step) => isLink(workspace.path(step)));
  return link && `${link} is a link, which could lead out of the workspace`;
}

/** A folder's full path, once it is certain that what is written there stays in the workspace. */
export function folderInside(workspace: Workspace, folder: string): string {
  const fault = escapeFault(workspace, folder);
  if (fault) throw new Failure(`${fault}, so nothing was written there. Use a real folder inside the workspace.`);
  return workspace.path(folder);
}

/** A file's text, or nothing if it is missing or behind a link. */
export const readInside = (workspace: Workspace, path: string): string | undefined =>
  escapeFault(workspace, path) ? undefined : readText(workspace.path(path));

/** A path that cannot be stat'ed, such as one that is too long, cannot be followed either. */
const isLink = (path: string): boolean => ifPossible(() => lstatSync(path).isSymbolicLink()) ?? false;
