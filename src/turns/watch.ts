import { mkdirSync } from "node:fs";
import { watch } from "chokidar";
import { controlFolder } from "../store/lock/control.ts";
import { watchRooms } from "../store/rooms/watch-rooms.ts";
import type { Workspace } from "../store/workspace.ts";
import { pollFolders } from "../system/files/poll.ts";
import type { Context } from "./context.ts";

export interface Watch {
  close(): Promise<void>;
}

/** Calls back when a control request arrives, and once at the start for any that came meanwhile. */
export function watchControl(workspace: Workspace, onChange: () => void): Watch {
  const folder = controlFolder(workspace);
  mkdirSync(folder, { recursive: true });
  const ignored = (path: string): boolean => path.endsWith(".tmp");
  const watcher = watch(folder, { depth: 0, ignored, ignoreInitial: true, followSymlinks: false })
    .on("ready", onChange)
    .on("add", onChange)
    .on("change", onChange)
    .on("error", onChange);
  const stopPolling = pollFolders(() => [folder], onChange);
  return {
    close() {
      stopPolling();
      return watcher.close();
    },
  };
}

export const watchNewMessages = (context: Context, onChange: () => void): Watch =>
  watchRooms(context.workspace, (room, name) => context.store.sources.isFolded(context.state, room, name), onChange);

/** A condition variable: `sleep` ends at `notify`. A notification while nobody sleeps is kept for the next sleep. */
export class Wakeup {
  private notified = false;
  private wake?: () => void;

  readonly notify = (): void => {
    this.notified = true;
    this.wake?.();
  };

  /** Timers pause while a laptop sleeps, so a distant deadline is checked against the clock each minute. */
  async sleep(until?: number): Promise<void> {
    while (!this.notified && (until === undefined || Date.now() < until)) {
      const timer = setTimeout(
        () => this.wake?.(),
        until === undefined ? 2 ** 30 : Math.min(60_000, until - Date.now()),
      );
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
      clearTimeout(timer);
    }
    this.notified = false;
  }
}
