import { lstatSync, readdirSync, readlinkSync } from "node:fs";
import type { Posted } from "../../core/board/fold.ts";
import { writeMessage } from "../../core/protocol/message/write-message.ts";
import { digest } from "../../system/files/digest.ts";
import { ifPossible } from "../../system/files/files.ts";
import type { Workspace } from "../workspace.ts";

/**
 * Whether a file is byte for byte in the form that `rounds` writes, and so was written atomically. Its name alone
 * does not show that.
 */
export const isOwnWriting = ({ reading, hash }: Posted): boolean =>
  reading.kind === "message" && digest(writeMessage(reading.message)) === hash;

/**
 * The messages, as `<room>/<name>`, that a process has open for writing. A truncated body parses as valid, so this is
 * the only sign of one. It is known only on Linux.
 */
export function openForWriting(workspace: Workspace): Set<string> | undefined {
  const processes = process.platform === "linux" && ifPossible(() => readdirSync("/proc"));
  if (!processes) return undefined;
  const rooms = `${workspace.path("chatrooms")}/`;
  const open = new Set<string>();
  // A process may end at any moment, or be another user's.
  for (const pid of processes.filter(Number)) {
    for (const fd of ifPossible(() => readdirSync(`/proc/${pid}/fd`)) ?? []) {
      const link = `/proc/${pid}/fd/${fd}`;
      const target = ifPossible(() => readlinkSync(link));
      // The link's own permissions are those that the file was opened with.
      if (target?.startsWith(rooms) && ifPossible(() => lstatSync(link).mode & 0o200))
        open.add(target.slice(rooms.length));
    }
  }
  return open;
}
