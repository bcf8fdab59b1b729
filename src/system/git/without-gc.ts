import { rmSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ifPossible, readOrEmpty, replaceFile } from "../files/files.ts";
import { identityOf } from "../process/identity.ts";

/** The longest wait for a gc, from its start. A longer one is probably automatic, and prunes nothing recent. */
const MAX_WAIT_MS = 60_000;

/**
 * Runs `work`, which writes objects and then a ref to them, while holding git's own gc lock. Otherwise `git gc
 * --prune=now` could delete the objects in between, and the broken ref would break the user's git too. Git treats the
 * lock as stale once its process has exited.
 */
export async function withoutGc<T>({ commonDir }: { commonDir: string }, work: () => Promise<T>): Promise<T> {
  const lock = join(commonDir, "gc.pid");
  const own = `${process.pid} ${hostname()}`;
  if (readOrEmpty(lock) === own) return work();
  while (isCollecting(lock)) await sleep(50);
  const takes = !holderOf(lock);
  if (takes) ifPossible(() => replaceFile(lock, own));
  try {
    return await work();
  } finally {
    if (takes && readOrEmpty(lock) === own) rmSync(lock, { force: true });
  }
}

function holderOf(lock: string): number | undefined {
  const [pid, host] = readOrEmpty(lock).trim().split(" ");
  return host === hostname() ? identityOf(Number(pid))?.pid : undefined;
}

const isCollecting = (lock: string): boolean =>
  (holderOf(lock) ?? process.pid) !== process.pid &&
  Date.now() - (statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? 0) < MAX_WAIT_MS;
