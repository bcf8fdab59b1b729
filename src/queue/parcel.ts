import { dirname } from "node:path";
import { redactor } from "../providers/access/secrets.ts";
import type { Content } from "../workspace/files/file-tree.ts";
import { createFile } from "../workspace/files/files.ts";
import { folderInside } from "../workspace/files/inside.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Parcel } from "./wire.ts";

/** Redis holds a job in memory, and serves nobody else while it copies one. */
const MOST_BYTES = 16 * 2 ** 20;

/** Files as they cross the queue, with secrets masked. When there is too much, the largest stay behind. */
export function pack(files: Iterable<[string, Content]>, note: (text: string) => void): Parcel {
  const redact = redactor();
  let room = MOST_BYTES;
  return [...files]
    .sort(([, a], [, b]) => a.data.length - b.data.length)
    .flatMap(([path, { data, mode = 0 }]) => {
      room -= data.length;
      if (room < 0) {
        note(`${path} did not cross the queue, which carries ${MOST_BYTES / 2 ** 20} MiB of files for a turn.`);
        return [];
      }
      // Latin-1 keeps every byte of a file that is not text.
      const masked = Buffer.from(redact(data.toString("latin1")), "latin1");
      return { path, base64: masked.toString("base64"), executable: (mode & 0o100) !== 0 };
    });
}

export const bytesOf = ({ base64 }: Parcel[number]): Buffer => Buffer.from(base64, "base64");

/** Never replaces a file, and never follows a link. */
export function unpack(workspace: Workspace, parcel: Parcel): void {
  for (const file of parcel) {
    folderInside(workspace, dirname(file.path));
    createFile(workspace.path(file.path), bytesOf(file), { mode: file.executable ? 0o777 : 0o666 });
  }
}

/** JSON has no maps or sets, and a state has both. */
export function packState(state: object): string {
  const redact = redactor();
  return JSON.stringify(state, (_key, value) => {
    if (value instanceof Map) return { "rounds:map": [...value] };
    if (value instanceof Set) return { "rounds:set": [...value] };
    return typeof value === "string" ? redact(value) : value;
  });
}

export function unpackState<T>(text: string): T {
  const revived = Object.entries<Record<string, []> | null>(JSON.parse(text)).map(([key, value]) => {
    if (value?.["rounds:map"]) return [key, new Map(value["rounds:map"])];
    return [key, value?.["rounds:set"] ? new Set(value["rounds:set"]) : value];
  });
  return Object.fromEntries(revived);
}
