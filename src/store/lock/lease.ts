// A lease is a file that names the process holding a resource. If that process is visible, its death frees the lease at
// once. From another host or container it is not visible, so the lease lasts while the holder keeps touching the file.

import { statSync, utimesSync } from "node:fs";
import { ifPossible, readJson } from "../../system/files/files.ts";
import type { ProcessIdentity } from "../../system/process/identity.ts";
import { isAlive, isVisible } from "../../system/process/identity.ts";

const RENEW_MS = 3000;
export const LEASE_MS = 30_000;

/** Renews the lease until the returned function is called. */
export function renewLease(path: string): () => void {
  const timer = setInterval(() => ifPossible(() => utimesSync(path, new Date(), new Date())), RENEW_MS).unref();
  return () => clearInterval(timer);
}

/** What the file holds, if its holder is alive. */
export function leaseHolder<T extends ProcessIdentity>(path: string): T | undefined {
  const holder = readJson<T>(path);
  if (!holder?.pid) return undefined;
  if (isVisible(holder)) return isAlive(holder) ? holder : undefined;
  const renewedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Date.now() - renewedAt < LEASE_MS ? holder : undefined;
}
