import {
  closeSync,
  type Dirent,
  existsSync,
  fstatSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";

export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  codes.includes((error as NodeJS.ErrnoException).code ?? "");

/** Runs `read`, and gives `undefined` if what it reads is not there. */
export function ifThere<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    throw error;
  }
}

/** Runs `read`, and gives `undefined` if it fails in any way. */
export function ifPossible<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const readBytes = (path: string): Buffer | undefined => ifThere(() => readFileSync(path));

export const readText = (path: string): string | undefined => ifThere(() => readFileSync(path, "utf8"));

/** Reads another program's or the system's file. An unreadable one counts as empty. */
export const readOrEmpty = (path: string): string => ifPossible(() => readFileSync(path, "utf8")) ?? "";

export const listFolder = (path: string): Dirent[] => ifThere(() => readdirSync(path, { withFileTypes: true })) ?? [];

/** Reads local state. A damaged file is treated as missing. */
export const readJson = <T>(path: string): T | undefined => ifPossible(() => JSON.parse(readFileSync(path, "utf8")));

/** A file from `start` to its end, or for `length` bytes. A negative `start` counts from the end. */
export function readFrom(path: string, start: number, length = Number.POSITIVE_INFINITY): Buffer {
  const fd = openSync(path, "r");
  try {
    const { size } = fstatSync(fd);
    const from = start < 0 ? Math.max(0, size + start) : start;
    const bytes = Buffer.allocUnsafe(Math.min(length, Math.max(0, size - from)));
    return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, from));
  } finally {
    closeSync(fd);
  }
}

/** Replaces a file atomically. */
export function replaceFile(path: string, content: string | Uint8Array, options: WriteOptions = {}): void {
  viaTemporary(path, content, options, (temporary) => renameSync(temporary, path));
}

export const writeJson = (path: string, value: unknown): void => replaceFile(path, JSON.stringify(value));

/** Ignores write errors: an unwritten cache, on a full or read-only disk, only costs time. */
export function replaceCache(path: string, content: string | Uint8Array): void {
  ifPossible(() => replaceFile(path, content));
}

/** Creates a file atomically. False if the name is taken. */
export function createFile(path: string, content: string | Uint8Array, options: WriteOptions = {}): boolean {
  try {
    viaTemporary(path, content, options, (temporary) => linkSync(temporary, path));
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST") && (error as NodeJS.ErrnoException).syscall === "link") return false;
    throw error;
  }
}

interface WriteOptions {
  sync?: boolean;
  mode?: number;
}

function viaTemporary(
  path: string,
  content: string | Uint8Array,
  options: WriteOptions,
  publish: (from: string) => void,
): void {
  // Use a random name, as processes in different sandboxes can have the same pid.
  const temporary = join(dirname(path), `.${Math.random().toString(36).slice(2)}.tmp`);
  mkdirSync(dirname(path), { recursive: true });
  try {
    const fd = openSync(temporary, "wx", options.mode);
    try {
      writeFileSync(fd, content);
      if (options.sync) fsyncSync(fd);
    } finally {
      closeSync(fd);
    }
    publish(temporary);
  } finally {
    if (existsSync(temporary)) unlinkSync(temporary);
  }
}
