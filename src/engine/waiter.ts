import type { Context } from "../turns/context.ts";
import type { Watch } from "../turns/watch.ts";
import { Wakeup, watchControl, watchNewMessages } from "../turns/watch.ts";

/** How the engine sleeps between steps. */
export interface Waiter {
  /** Ends the current wait or, if there is none, the next. */
  notify(): void;
  /**
   * Returns at `until`, on a control request or on `notify`. With `onMessage`, a new message calls it and ends the wait
   * too. Without it the rooms are not watched.
   */
  wait(until?: number, onMessage?: () => void): Promise<void>;
  close(): Promise<void>;
}

export class FileWaiter implements Waiter {
  private readonly wakeup = new Wakeup();
  private control?: Watch;
  private rooms?: Watch;
  readonly notify = this.wakeup.notify;

  constructor(private readonly context: Context) {}

  async wait(until?: number, onMessage?: () => void): Promise<void> {
    this.control ??= watchControl(this.context.workspace, this.notify);
    if (onMessage) {
      this.rooms ??= watchNewMessages(this.context, () => {
        onMessage();
        this.notify();
      });
    } else {
      await this.rooms?.close();
      this.rooms = undefined;
    }
    await this.wakeup.sleep(until);
  }

  async close(): Promise<void> {
    await Promise.all([this.control?.close(), this.rooms?.close()]);
  }
}
