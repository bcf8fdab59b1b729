import { setTimeout as sleep } from "node:timers/promises";
import type { Job } from "bullmq";
import type { Redis } from "ioredis";
import { controlKey, controlSchema, type FileBundle, type JobEvent, readWire } from "../wire.ts";

const TICK_MS = 200;

/** A job's channel to its run: it sends progress events, and receives control requests. */
export class JobChannel {
  /** Called before each send, to add buffered events. */
  gather?: () => void;
  onTold?: (told: FileBundle) => void;
  private readonly stopper = new AbortController();
  private readonly closer = new AbortController();
  private readonly unsent: JobEvent[] = [];
  private heardAt = performance.now();
  private ticking?: Promise<void>;

  constructor(
    private readonly redis: Redis,
    private readonly job: Job,
    private readonly leaseMs: number,
  ) {}

  get id(): string {
    return this.job.id ?? "";
  }

  /** Aborts when the run stops the job, no longer asks for it, or has been out of reach for a whole lease. */
  get signal(): AbortSignal {
    return this.stopper.signal;
  }

  stop(): void {
    this.stopper.abort();
  }

  report(report: JobEvent): void {
    if (report.kind === "progress" && this.unsent.at(-1)?.kind === "progress") this.unsent.pop();
    this.unsent.push(report);
  }

  async open(): Promise<void> {
    await this.tick();
    this.ticking = this.keepTicking();
  }

  async close(): Promise<void> {
    this.closer.abort();
    await this.ticking;
    await this.tick();
  }

  /** False once BullMQ has reclaimed the job, as it does from a frozen worker. */
  async holdsLease(): Promise<boolean> {
    if (this.signal.aborted && this.redis.status !== "ready") return false;
    return (await this.withinLease(this.job.extendLock(this.job.token ?? "", this.leaseMs))) === 1;
  }

  /** BullMQ's commands wait for Redis for ever. This times out after one lease, when the job is lost anyway. */
  private withinLease<T>(command: Promise<T>): Promise<T | undefined> {
    return Promise.race([command, sleep(this.leaseMs, undefined, { ref: false })]);
  }

  private async keepTicking(): Promise<void> {
    const { signal } = this.closer;
    while (await sleep(TICK_MS, true, { signal }).catch(() => false)) await this.tick();
  }

  private async tick(): Promise<void> {
    this.gather?.();
    if (this.redis.status === "ready") await this.exchange().catch(() => {});
    if (performance.now() - this.heardAt > this.leaseMs) this.stop();
  }

  private async exchange(): Promise<void> {
    const control = readWire(controlSchema, await this.redis.get(controlKey(this.id)));
    this.heardAt = performance.now();
    if (!control || control.stop) this.stop();
    else this.onTold?.(control.told);
    const rows = this.unsent.splice(0).map((report) => this.job.log(JSON.stringify(report)));
    if (rows.length > 0) await this.withinLease(Promise.all(rows));
  }
}
