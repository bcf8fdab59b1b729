import { mkdirSync } from "node:fs";
import { relative, sep } from "node:path";
import { watch } from "chokidar";
import { ordersFolder } from "../workspace/control.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Watch {
  close(): Promise<void>;
}

/** Calls back when a message arrives or changes, and once at the start for any that came meanwhile. */
export function watchRooms(
  workspace: Workspace,
  isOld: (room: string, name: string) => boolean,
  onChange: () => void,
): Watch {
  const rooms = workspace.path("chatrooms");
  // Without this, every old message would get a watch of its own.
  const ignored = (path: string): boolean => {
    const [room = "", name] = relative(rooms, path).split(sep);
    return room.startsWith(".") || (name !== undefined && (!/^[^.].*\.md$/is.test(name) || isOld(room, name)));
  };
  return watchFolder(rooms, { depth: 1, ignored }, onChange);
}

export const watchOrders = (workspace: Workspace, onChange: () => void): Watch =>
  watchFolder(ordersFolder(workspace), { depth: 0, ignored: (path) => path.endsWith(".tmp") }, onChange);

function watchFolder(
  folder: string,
  options: { depth: number; ignored(path: string): boolean },
  onChange: () => void,
): Watch {
  mkdirSync(folder, { recursive: true });
  return watch(folder, { ...options, ignoreInitial: true, followSymlinks: false })
    .on("ready", onChange)
    .on("add", onChange)
    .on("change", onChange)
    .on("error", onChange);
}

/** Lets one task sleep until another rings. A ring while nobody sleeps is kept for the next sleep. */
export class Bell {
  private rung = false;
  private wake?: () => void;

  readonly ring = (): void => {
    this.rung = true;
    this.wake?.();
  };

  /** Timers stand still while a laptop sleeps, so a far time is checked against the clock each minute. */
  async sleep(until?: number): Promise<void> {
    while (!this.rung && (until === undefined || Date.now() < until)) {
      const timer = setTimeout(
        () => this.wake?.(),
        until === undefined ? 2 ** 30 : Math.min(60_000, until - Date.now()),
      );
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
      clearTimeout(timer);
    }
    this.rung = false;
  }
}
