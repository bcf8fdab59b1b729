import { readText, replaceFile } from "../system/files/files.ts";
import { realPath } from "../system/files/folders.ts";
import type { Workspace } from "./workspace.ts";

/** Rewrites the config or a role. If the file is a link, it stays one. */
export function editSettingsFile(workspace: Workspace, file: string, edit: (text: string) => string): void {
  const path = realPath(workspace.path(file));
  replaceFile(path, edit(readText(path) ?? ""));
}
