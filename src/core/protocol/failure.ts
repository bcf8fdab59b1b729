export const EXIT = { finished: 0, error: 1, usage: 2, waiting: 3, limit: 4, interrupted: 130 } as const;

/**
 * A user-facing error, for bad input or set-up. Its text names the place, the fault and the fix, and is all that the
 * user sees.
 */
export class Failure extends Error {
  constructor(
    message: string,
    readonly exitCode: number = EXIT.error,
  ) {
    super(message);
  }
}
