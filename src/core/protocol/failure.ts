import type { Advice } from "./advice.ts";

export const EXIT = { finished: 0, error: 1, usage: 2, waiting: 3, limit: 4, interrupted: 130 } as const;

/**
 * A user-facing error, for bad input or set-up. Its text names the place, the fault and the fix, and is all that the
 * user sees in a terminal. `advice` is set where the dashboard has its own control for that fix.
 */
export class Failure extends Error {
  constructor(
    message: string,
    readonly exitCode: number = EXIT.error,
    readonly advice?: Advice,
  ) {
    super(message);
  }
}
