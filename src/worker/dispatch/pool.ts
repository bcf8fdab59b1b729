import type { Redis } from "ioredis";
import type { Role } from "../../core/protocol/settings/role.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import type { Address } from "../address.ts";
import { pause } from "../pause.ts";
import { readRoster, unfitness } from "../roster.ts";
import { type Lane, queueName, type WorkerInfo } from "../wire.ts";
import { type OutagePolicy, refuseStopped } from "./outage.ts";

const POLL_MS = 500;
const FREE_SLOT_POLL_MS = 50;
const FIRST_BACKOFF_MS = 20_000;

export interface SlotRequest {
  /** Unset for a check. */
  role?: Role;
  /** The worker that holds the agent's session. */
  prefer?: string;
  signal: AbortSignal;
  onWait?(reason: string): void;
}

interface Exclusion {
  life: string;
  why: string;
  /** Unset: it is excluded from everything. */
  provider?: string;
  until: number;
}

/** The workers as a run knows them, and how many of its jobs each has. */
export class Pool {
  workers: WorkerInfo[] = [];
  /** Set while Redis cannot be read. */
  private outage?: string;
  private readonly load = new Map<string, number>();
  private exclusions: Exclusion[] = [];
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly redis: Redis,
    private readonly address: Address,
    private readonly outages: OutagePolicy,
    private readonly joined: (worker: WorkerInfo) => void,
  ) {}

  async open(): Promise<void> {
    await this.poll();
    this.timer = setInterval(() => this.poll(), POLL_MS);
  }

  close(): void {
    clearInterval(this.timer);
  }

  /** Describes why a Redis command failed. */
  trouble({ name, message }: Error): string {
    const fault = name === "ReplyError" ? `refuses: ${oneLine(message, 200)}` : "does not answer.";
    return `Redis at ${this.address.shown} ${fault}`;
  }

  has({ life }: WorkerInfo): boolean {
    return this.workers.some((worker) => worker.life === life);
  }

  fit(role?: Role): WorkerInfo[] {
    return this.workers.filter((worker) => !this.objection(worker, role));
  }

  /** Excludes a worker until it restarts: for one provider, or for everything. */
  exclude({ life }: WorkerInfo, why: string, provider?: string): void {
    this.exclusions.push({ life, why, provider, until: Infinity });
  }

  /** Skips a worker after a failed job, with a growing backoff, as the failure may be transient. */
  backOff({ life }: WorkerInfo, why: string): void {
    const earlier = this.exclusions.filter((exclusion) => exclusion.life === life).length;
    this.exclusions.push({ life, why, until: performance.now() + FIRST_BACKOFF_MS * 4 ** earlier });
  }

  clearBackoff({ life }: WorkerInfo): void {
    this.exclusions = this.exclusions.filter((exclusion) => exclusion.life !== life || exclusion.until === Infinity);
  }

  /** Waits for a worker with a free slot, and reserves it while `work` runs. */
  async withWorker<T>(request: SlotRequest, work: (worker: WorkerInfo) => Promise<T>): Promise<T> {
    const { role, prefer, signal, onWait } = request;
    const lane: Lane = role ? "turns" : "checks";
    const loadOf = ({ id }: WorkerInfo): number => this.load.get(queueName(id, lane)) ?? 0;
    const share = (worker: WorkerInfo): number => loadOf(worker) / (role ? worker.concurrency : 1);
    const add = (worker: WorkerInfo, jobs: number) => this.load.set(queueName(worker.id, lane), loadOf(worker) + jobs);
    let [since, told] = [performance.now(), ""];
    for (; ; await pause(FREE_SLOT_POLL_MS, signal)) {
      refuseStopped(signal);
      const fit = this.outage ? [] : this.fit(role);
      const free = fit.filter((worker) => share(worker) < 1).sort((a, b) => share(a) - share(b));
      const worker = free.find(({ id }) => id === prefer) ?? free[0];
      if (worker) {
        add(worker, 1);
        return work(worker).finally(() => add(worker, -1));
      }
      const reason = fit.length > 0 ? "Every worker that could take it is busy." : this.lack(role);
      if (fit.length > 0) since = performance.now();
      else this.outages.tolerate(reason, since);
      if (reason !== told) onWait?.(reason);
      told = reason;
    }
  }

  private objection(worker: WorkerInfo, role?: Role): string | undefined {
    const holds = ({ life, provider, until }: Exclusion): boolean =>
      life === worker.life && until > performance.now() && (!provider || provider === role?.provider);
    return unfitness(worker, role) ?? this.exclusions.find(holds)?.why;
  }

  private lack(role?: Role): string {
    if (this.outage) return this.outage;
    const start = `Start one with: rounds worker --queue ${this.address.shown} --repo <git URL>`;
    if (this.workers.length === 0) return `No worker is connected. ${start}.`;
    const reasons = this.workers.map((worker) => `${worker.name} ${this.objection(worker, role)}`);
    return `No worker can take ${role ? `${role.name}'s turn` : "a check"}: ${reasons.join("; ")}.`;
  }

  private async poll(): Promise<void> {
    const found = await readRoster(this.redis).catch((error: Error) => error);
    this.outage = found instanceof Error ? this.trouble(found) : undefined;
    if (found instanceof Error) return;
    const news = found.filter((worker) => !this.has(worker));
    this.workers = found;
    for (const worker of news) this.joined(worker);
  }
}
