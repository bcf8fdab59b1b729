import { basename, dirname, join } from "node:path";
import type { Commit } from "../../core/board/event.ts";
import { MEMORY_INDEX, renderIndex, withOwnNotes } from "../../core/board/memory-index.ts";
import { receipt, receiptFile, receiptRooms } from "../../core/board/receipt.ts";
import { renderTasks } from "../../core/board/render.ts";
import { keepCheckpoint } from "../../core/board/rules/checkpoint.ts";
import type { State } from "../../core/board/state.ts";
import type { Team } from "../../core/board/team.ts";
import { writeMessage } from "../../core/protocol/message/write-message.ts";
import { replaceFile } from "../../system/files/files.ts";
import { folderInside, readInside } from "../inside.ts";
import type { Workspace } from "../workspace.ts";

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

/** The index is derived from the state. Stored in the journal, each entry would repeat all earlier ones. */
export function writeMemoryIndex(workspace: Workspace, { memory }: State): void {
  const index = withOwnNotes(renderIndex([...memory.values()]), readInside(workspace, MEMORY_INDEX));
  writeInside(workspace, MEMORY_INDEX, index);
}

/** Writes a file of the workspace, unless a link would put it somewhere else. */
export function writeInside(workspace: Workspace, path: string, text: string): void {
  replaceFile(join(folderInside(workspace, dirname(path)), basename(path)), text);
}

/** Writes a checkpoint without waiting for the fold, as the agent's next turn may come first. */
export function keepCheckpointNow(workspace: Workspace, team: Team, agent: string, checkpoint: string): void {
  const event = keepCheckpoint(team, agent, checkpoint);
  if (event.kind === "file-written") writeInside(workspace, event.path, event.text);
}
