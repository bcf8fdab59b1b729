import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { readOrEmpty } from "../../src/system/files/files.ts";

/** Linux's file system in memory, unless it is small or runs no programs, as in Docker. */
function memoryFolder() {
  const mount = readOrEmpty("/proc/mounts")
    .match(/^\S+ \/dev\/shm .*/gm)
    ?.at(-1);
  if (!mount || /\b(noexec|ro)\b/.test(mount)) return undefined;
  const { bavail, bsize } = statfsSync("/dev/shm");
  return bavail * bsize > 2 ** 30 ? "/dev/shm" : undefined;
}

/** Set by the benchmark, whose timings need the disk and real processes. */
export const IS_TIMED = !!process.env.ROUNDS_TEST_TIMED;

/** Where scratch folders are cheapest. A sandbox has its own `/dev`, so what it must see cannot be here. */
export const FAST_TMP = (!IS_TIMED && memoryFolder()) || tmpdir();

/** A folder with a space in its path, removed when the test ends. */
export function scratchFolder(name = "rounds test ", parent = tmpdir()) {
  const path = realpathSync(mkdtempSync(join(parent, name)));
  onTestFinished(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 }));
  return path;
}

/** Such a folder with these files, and ways to read and write more. */
export function scratch(files = {}) {
  const path = scratchFolder();
  const folder = {
    path,
    at: (...parts) => join(path, ...parts),
    read: (file) => readFileSync(join(path, file), "utf8"),
    write(file, text) {
      mkdirSync(dirname(join(path, file)), { recursive: true });
      writeFileSync(join(path, file), text);
    },
  };
  for (const [file, text] of Object.entries(files)) folder.write(file, text);
  return folder;
}
