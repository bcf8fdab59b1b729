import { setTimeout as sleep } from "node:timers/promises";

const PAUSES_MS = [50, 200, 500, 1000];

/** Tries again after a dropped connection. `attempt` must be safe to repeat. */
export async function retried<T>(
  attempt: () => Promise<T>,
  isFinal: (error: unknown) => boolean = () => false,
): Promise<T> {
  for (const ms of PAUSES_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (isFinal(error)) throw error;
      await sleep(ms);
    }
  }
  return attempt();
}
