import type { Turn } from "../core/board/turn.ts";

/** The engine's handle on a live turn, for stopping or interrupting it. */
export class TurnJob {
  private current = new AbortController();
  private told: string[] = [];
  /** Why it was stopped, if it was. */
  stopped?: string;

  constructor(readonly turn: Turn) {}

  /** Aborts when the turn is stopped, or when the user has something to tell it. */
  get signal(): AbortSignal {
    return this.current.signal;
  }

  /** Aborts only when the turn is stopped. */
  readonly ending = new AbortController();

  stop(why: string): void {
    this.stopped ??= why;
    this.ending.abort();
    this.current.abort();
  }

  tell(file: string): void {
    this.told.push(file);
    this.current.abort();
  }

  /** The user's messages since the last call. The turn can be interrupted again after it. */
  takeTold(): string[] {
    if (!this.stopped && this.current.signal.aborted) this.current = new AbortController();
    return this.told.splice(0);
  }
}
