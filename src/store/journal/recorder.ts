import { archiveOld } from "../../core/board/archive.ts";
import type { Commit, Event } from "../../core/board/event.ts";
import { evolveCommit } from "../../core/board/evolve.ts";
import { extend, type Fold } from "../../core/board/fold.ts";
import { fork, type State } from "../../core/board/state.ts";

/** Turns events into commits, and keeps the state that follows from them. `Writer` is the one that writes the journal. */
export abstract class Recorder {
  constructor(public state: State) {}

  /** Records a fold, and archives along with it. */
  fold({ events, state }: Fold, more: Event[] = []): void {
    const all = [...events, ...(events.length > 0 ? archiveOld(state) : []), ...more];
    if (all.length > 0) this.append(all);
  }

  /** Records events of the bot's own, with whatever follows from them. */
  commit(events: Event[]): void {
    const draft = { events: [], state: fork(this.state) };
    extend(draft, events, Date.now());
    if (draft.events.length > 0) this.append(draft.events);
  }

  refreshBoard(): void {}

  close(): void {}

  /** Stores the events as one commit, and calls `apply` with it. */
  protected abstract append(events: Event[]): void;

  /** The earlier state is left as it was, for whoever still holds it. */
  protected apply(commit: Commit): void {
    this.state = fork(this.state);
    evolveCommit(this.state, commit);
  }
}

/** The commit that follows `last`. Its time is later even if the clock has gone back. */
export const nextCommit = (last: Omit<Commit, "events">, events: Event[]): Commit => ({
  seq: last.seq + 1,
  at: Math.max(Date.now(), last.at + 1),
  events,
});

/** Keeps the state and writes nothing: for a worker's replica, which has no journal. */
export class MemoryRecorder extends Recorder {
  private last = { seq: 0, at: 0 };

  protected append(events: Event[]): void {
    const commit = nextCommit(this.last, events);
    this.last = commit;
    this.apply(commit);
  }
}
