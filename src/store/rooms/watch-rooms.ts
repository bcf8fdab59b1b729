import { type FSWatcher, mkdirSync, watch } from "node:fs";
import type { Workspace } from "../workspace.ts";
import { isMessageName, listRooms } from "./rooms.ts";

/** How often to call back when the system has no more watches to give. */
const BLIND_LOOK_MS = 2000;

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
  let retry: NodeJS.Timeout | undefined;
  const stop = (): void => {
    clearTimeout(retry);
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
      retry = setTimeout(start, BLIND_LOOK_MS);
    }
    onChange();
  }
  start();
  return { close: async () => stop() };
}
