import { realpathSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Commit } from "../board/event.ts";
import { receipt, receiptFile, receiptRooms } from "../board/receipt.ts";
import { renderTasks } from "../board/render.ts";
import { Failure } from "../protocol/failure.ts";
import { writeMessage } from "../protocol/write-message.ts";
import { ifThere, replaceFile } from "./files.ts";
import type { Workspace } from "./workspace.ts";

/** The files that follow from one commit, by their paths in the workspace. */
export function outputsOf(commit: Commit): Map<string, string> {
  const files = new Map<string, string>();
  const name = receiptFile(commit);
  for (const room of receiptRooms(commit)) files.set(`chatrooms/${room}/${name}`, writeMessage(receipt(commit, room)));
  for (const event of commit.events) {
    if (event.kind === "file-written") files.set(event.path, event.text);
    if (event.kind === "tasks-archived")
      files.set(`tasks/archive/${name.replace("_bot.md", ".yaml")}`, renderTasks(event.tasks));
  }
  return files;
}

/** Writes a file of the workspace, unless a link would put it somewhere else. */
export function writeInside(workspace: Workspace, path: string, text: string): void {
  let folder = dirname(workspace.path(path));
  while (!ifThere(() => realpathSync(folder))) folder = dirname(folder);
  if (
    realpathSync(folder) !== join(realpathSync(workspace.root), relative(workspace.root, folder)) ||
    !folder.startsWith(workspace.root)
  ) {
    throw new Failure(
      `${path} is behind a link or outside the workspace, so it was not written. Put a real folder there.`,
    );
  }
  replaceFile(workspace.path(path), text);
}
