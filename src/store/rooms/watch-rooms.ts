import { type FSWatcher, mkdirSync, watch } from "node:fs";
import { isMessageName } from "../../core/protocol/message/file-name.ts";
import { pollFolders } from "../../system/files/poll.ts";
import type { Workspace } from "../workspace.ts";
import { listRooms } from "./rooms.ts";

/**
 * Calls back when a message arrives or changes, and once at the start for any that came meanwhile.
 * It watches the folders alone. A watcher that keeps track of files would read a whole room again for each message.
 */
export function watchRooms(
  workspace: Workspace,
  isOld: (room: string, name: string) => boolean,
  onChange: () => void,
): { close(): Promise<void> } {
  let watchers: FSWatcher[] = [];

  const stop = (): void => {
    for (const watcher of watchers) watcher.close();
    watchers = [];
  };
  const add = (folder: string, hear: (name: string | null) => void): void => {
    watchers.push(watch(folder, (_, name) => hear(name)).on("error", start));
  };
  // A room may have been removed and made again, so all are watched afresh whenever the list of them changes.
  function start(): void {
    stop();
    try {
      mkdirSync(workspace.path("chatrooms"), { recursive: true });
      add(workspace.path("chatrooms"), start);
      for (const room of listRooms(workspace)) {
        add(workspace.path("chatrooms", room), (name) => {
          if (!name || (isMessageName(name) && !isOld(room, name))) onChange();
        });
      }
    } catch {
      // The system is out of file watches, so rely on polling.
    }
    onChange();
  }
  const folders = (): string[] => ["", ...listRooms(workspace)].map((room) => workspace.path("chatrooms", room));
  const stopPolling = pollFolders(folders, onChange);
  start();
  return {
    async close() {
      stopPolling();
      stop();
    },
  };
}
