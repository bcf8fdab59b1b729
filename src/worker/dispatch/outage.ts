import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { formatDuration } from "../../core/protocol/text/amounts.ts";
import { Stopped } from "../../turns/bot-command.ts";
import type { Context } from "../../turns/context.ts";
import { RemoteFault } from "../git-remote.ts";
import { pause } from "../pause.ts";

/** A shorter wait before the first job, when a missing worker or Redis is more likely a mistake than a restart. */
const AT_FIRST_MS = 60_000;
const RETRY_MS = 2000;

/** How long a run waits for a worker, Redis or the git remote. It always reports that it is waiting. */
export class OutagePolicy {
  underWay = false;
  private readonly said = new Map<string, number>();

  constructor(private readonly context: Context) {}

  /** Reports a problem that began at `since`, and throws once it has lasted too long. */
  tolerate(trouble: string, since: number): void {
    const limit = Math.min(this.context.settings.config.limits.silence_timeout, this.underWay ? Infinity : AT_FIRST_MS);
    const now = performance.now();
    if (now - since >= limit)
      throw new Failure(`${trouble}\nThe run waited ${formatDuration(limit)}. Nothing is lost.`);
    // Rate-limit the message, as many turns may be waiting for the same thing.
    if (now - (this.said.get(trouble) ?? -Infinity) > 5 * RETRY_MS)
      this.context.note(`${trouble} The run waits up to ${formatDuration(limit)}.`);
    this.said.set(trouble, now);
  }

  /** Retries while the git remote is failing, but not once the job is stopped. */
  async withRemote<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
    for (const since = performance.now(); ; await pause(RETRY_MS, signal)) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof RemoteFault)) throw error;
        refuseStopped(signal);
        this.tolerate(error.message, since);
      }
    }
  }
}

export function refuseStopped(signal: AbortSignal): void {
  if (signal.aborted) throw new Stopped("The job was stopped.", EXIT.interrupted);
}
