import { type JobsOptions, Queue, Worker } from "bullmq";
import type * as z from "zod/mini";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { waitingOptions } from "../connection.ts";
import { pause } from "../pause.ts";
import {
  controlKey,
  type FileBundle,
  type JobControl,
  type JobEvent,
  jobEventSchema,
  type Lane,
  PREFIX,
  queueName,
  readWire,
  type WorkerInfo,
} from "../wire.ts";
import type { Link } from "./link.ts";

const POLL_MS = 100;
/** How long a stopped job has to hand in its work. */
const HAND_IN_MS = 20_000;
const KEPT = { age: 24 * 3600 };

/** A worker retries only what went wrong before anything ran, such as a fetch. */
const OPTIONS: JobsOptions = {
  attempts: 3,
  backoff: { type: "exponential", delay: 1000 },
  removeOnComplete: KEPT,
  removeOnFail: KEPT,
};

/** Enough for a later run to find a job again. */
export interface Ticket {
  job: string;
  lane: Lane;
  worker: WorkerInfo;
}

export interface Watcher<T> {
  schema: z.ZodMiniType<T>;
  signal: AbortSignal;
  told?(): FileBundle;
  hear?(report: JobEvent): void;
}

/** `why` is a clause. `whileRunning` is set if the worker was lost while it ran the job. */
export type Ended<T> = { kind: "done"; result: T } | { kind: "lost"; why: string; whileRunning?: boolean };

/** One job on one worker's queue, from the run's side. Once it has ended, nothing more of it is ever read. */
export class RemoteJob<T> {
  private opened?: Queue;
  private stallChecker?: Worker;
  private reportsRead = 0;
  private begun = false;

  /** Without `unsent`, it follows a job that an earlier run added. */
  constructor(
    private readonly link: Link,
    private readonly ticket: Ticket,
    private readonly watcher: Watcher<T>,
    private unsent?: object,
  ) {}

  async run(): Promise<Ended<T>> {
    const { job } = this.ticket;
    try {
      return await this.follow();
    } finally {
      const { redis } = this.link;
      await Promise.allSettled([redis.del(controlKey(job)), this.queue.remove(job), this.stallChecker?.close(true)]);
      await this.closeQueue();
    }
  }

  private get queue(): Queue {
    this.opened ??= new Queue(queueName(this.ticket.worker.id, this.ticket.lane), {
      connection: this.link.redis,
      prefix: PREFIX,
      skipWaitingForReady: true,
      skipVersionCheck: true,
      streams: { events: { maxLen: 100 } },
    }).on("error", () => {});
    return this.opened;
  }

  private async closeQueue(): Promise<void> {
    await this.opened?.close().catch(() => {});
    this.opened = undefined;
  }

  private async follow(): Promise<Ended<T>> {
    const { outages, pool } = this.link;
    const { signal } = this.watcher;
    let [answeredAt, wantedAt] = [performance.now(), performance.now()];
    for (; ; await pause(POLL_MS)) {
      if (!signal.aborted) wantedAt = performance.now();
      const seen = await this.poll().catch((error: Error) => error);
      if (seen instanceof Error) {
        // Reopen the queue: one that was opened while Redis was down never recovers.
        await this.closeQueue();
        if (!signal.aborted) outages.tolerate(pool.trouble(seen), answeredAt);
      } else {
        answeredAt = performance.now();
        outages.underWay ||= seen.reports.length > 0 || seen.ended?.kind === "done";
        for (const report of seen.reports) this.watcher.hear?.(report);
        if (seen.ended) return seen.ended;
      }
      if (signal.aborted && (seen instanceof Error || performance.now() - wantedAt > HAND_IN_MS))
        return { kind: "lost", why: `worker ${this.ticket.worker.name} did not hand in its work` };
    }
  }

  /** BullMQ deduplicates by job id, so this is safe to retry. */
  private async add(data: object): Promise<void> {
    await this.sendControl();
    await this.queue.add(this.ticket.lane, data, { ...OPTIONS, jobId: this.ticket.job });
    this.unsent = undefined;
  }

  /** The state is read before the log, so a job that has ended has no report left unread. */
  private async poll(): Promise<{ reports: JobEvent[]; ended?: Ended<T> }> {
    const { job } = this.ticket;
    if (this.unsent) await this.add(this.unsent);
    const ended = await this.endOf(await this.queue.getJobState(job));
    if (!ended) await this.sendControl();
    const { logs } = await this.queue.getJobLogs(job, this.reportsRead);
    this.reportsRead += logs.length;
    return { reports: logs.flatMap((row) => readWire(jobEventSchema, row) ?? []), ended };
  }

  private async endOf(state: string): Promise<Ended<T> | undefined> {
    const { worker, job } = this.ticket;
    const vanished = { kind: "lost", why: "its job vanished from Redis" } as const;
    const away = { kind: "lost", why: `worker ${worker.name} was lost`, whileRunning: this.begun } as const;
    if (state === "unknown") return vanished;
    if (state === "completed" || state === "failed") {
      const found = await this.queue.getJob(job);
      if (!found) return vanished;
      if (state === "failed")
        return found.stalledCounter > 0 ? away : this.workerFailed(`failed: ${oneLine(`${found.failedReason}`, 600)}`);
      const { data: result } = this.watcher.schema.safeParse(found.returnvalue);
      if (!result) return this.workerFailed("gave a result that is not valid");
      this.link.pool.clearBackoff(worker);
      return { kind: "done", result };
    }
    this.begun ||= state === "active";
    if (this.link.pool.has(worker)) return undefined;
    if (state !== "active") return away;
    this.checkStalls();
    return undefined;
  }

  private workerFailed(why: string): Ended<T> {
    const { worker } = this.ticket;
    this.link.pool.backOff(worker, why);
    return { kind: "lost", why: `worker ${worker.name} ${why}` };
  }

  /** BullMQ's workers recover stalled jobs. This queue's worker is gone, so the run starts one that only does that. */
  private checkStalls(): void {
    this.stallChecker ??= new Worker(this.queue.name, null, {
      connection: waitingOptions(this.link.address),
      prefix: PREFIX,
      autorun: false,
      maxStalledCount: 0,
      stalledInterval: 500,
    }).on("error", () => {});
    this.stallChecker.startStalledCheckTimer().catch(() => {});
  }

  private async sendControl(): Promise<void> {
    const { signal, told } = this.watcher;
    const control: JobControl = { stop: signal.aborted, told: told?.() ?? [] };
    await this.link.redis.set(controlKey(this.ticket.job), JSON.stringify(control), "PX", this.ticket.worker.leaseMs);
  }
}

/** A job that loses this many workers in a row is treated as the cause. */
const MOST_LOSSES = 3;

/** Counts the workers lost in a row on this task or check. True once so many are that it is the likely cause. */
export function keepsLosingWorkers({ losses }: Link, work: string, ended: Ended<unknown>): boolean {
  const count = ended.kind === "done" ? 0 : (losses.get(work) ?? 0) + Number(!!ended.whileRunning);
  if (count % MOST_LOSSES === 0) losses.delete(work);
  else losses.set(work, count);
  return count === MOST_LOSSES;
}

export const REPEATED_LOSSES = `${MOST_LOSSES} workers in a row were lost while they ran it`;
