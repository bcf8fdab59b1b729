import { dirname } from "node:path";
import { folderInside } from "../store/inside.ts";
import type { Workspace } from "../store/workspace.ts";
import type { Content } from "../system/files/file-tree.ts";
import { createFile } from "../system/files/files.ts";
import { redactor } from "../system/secrets/redact.ts";
import type { FileBundle } from "./wire.ts";

/**
 * The limit on files transferred with a job. Redis holds them in memory, and blocks other clients while it copies them.
 */
const MOST_BYTES = 16 * 2 ** 20;

/**
 * Packs files for transfer between a run and a worker, with secrets masked. Over the limit, the largest are left out.
 */
export function pack(files: Iterable<[string, Content]>, note: (text: string) => void): FileBundle {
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

export const bytesOf = ({ base64 }: FileBundle[number]): Buffer => Buffer.from(base64, "base64");

/** Writes transferred files to disk. It never replaces a file or follows a link. */
export function unpack(workspace: Workspace, fileBundle: FileBundle): void {
  for (const file of fileBundle) {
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
