import { statSync } from "node:fs";
import { liveRun } from "../../store/lock/lock.ts";
import { listRooms } from "../../store/rooms/rooms.ts";
import { CONFIG, JOURNAL, type Workspace } from "../../store/workspace.ts";
import { ifThere, listFolder } from "../../system/files/files.ts";

const CLOCK_MS = 3000;

/** A change token for each part of a workspace. It differs once that part has changed. */
export type ChangeMarks = Record<"journal" | "rooms" | "settings" | "live" | "clock", string>;

/** It stats folders and never reads their messages, so its cost does not grow with history. */
export function changeMarks(workspace: Workspace): ChangeMarks {
  const roles = listFolder(workspace.path("agents")).map(({ name }) => workspace.path("agents", name, "role.md"));
  return {
    journal: mark([workspace.path(JOURNAL)]),
    rooms: mark(listRooms(workspace).map((room) => workspace.path("chatrooms", room))),
    settings: mark([workspace.path(CONFIG), ...roles]),
    live: `${liveRun(workspace)?.pid} ${mark([workspace.local("live.json")])}`,
    // Forces a periodic refresh, for what changes outside the workspace, such as git branches.
    clock: String(Math.floor(Date.now() / CLOCK_MS)),
  };
}

const mark = (paths: string[]): string =>
  paths
    .map((path) => ifThere(() => statSync(path)))
    .map((stats) => stats && `${stats.ctimeMs}:${stats.size}`)
    .join();
