import { setTimeout as sleep } from "node:timers/promises";

/** Sleeps, but returns early and without an error when `signal` aborts. */
export const pause = (ms: number, signal?: AbortSignal): Promise<void> =>
  sleep(ms, undefined, { signal }).catch(() => {});
