import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Job, UnrecoverableError, Worker } from "bullmq";
import type { Redis } from "ioredis";
import type * as z from "zod/mini";
import { Failure } from "../../core/protocol/failure.ts";
import type { Permissions, ProviderName } from "../../core/protocol/settings/role.ts";
import { slug } from "../../core/protocol/text/slug.ts";
import { version } from "../../installation.ts";
import { tryLock } from "../../store/lock/lock.ts";
import { openWorkspace } from "../../store/workspace.ts";
import { digest } from "../../system/files/digest.ts";
import { createFile, readText } from "../../system/files/files.ts";
import { userStateFolder } from "../../system/files/folders.ts";
import { redact } from "../../system/secrets/redact.ts";
import { type Address, maskUrls } from "../address.ts";
import { connect, waitingOptions } from "../connection.ts";
import { locate } from "../git-remote.ts";
import { pause } from "../pause.ts";
import { announce, describeWorker, readRoster, withdraw } from "../roster.ts";
import { checkJobSchema, type Lane, PREFIX, queueName, turnJobSchema, type WorkerInfo } from "../wire.ts";
import { takeCheck } from "./check.ts";
import { Clone } from "./clone.ts";
import type { WorkerContext } from "./context.ts";
import { JobChannel } from "./job-channel.ts";
import { providersHere } from "./providers.ts";
import { takeTurn } from "./turn.ts";

export interface WorkerRequest {
  address: Address;
  repo: string;
  /** Unset: the machine's. */
  name?: string;
  concurrency: number;
  ceiling: Permissions;
  /** Unset: all that it has. */
  providers?: ProviderName[];
  leaseMs: number;
}

/** Takes turns and checks until `signal` aborts. It then stops them, and hands in their work. */
export async function serve(request: WorkerRequest, signal: AbortSignal, say: WorkerContext["say"]): Promise<void> {
  const { address, leaseMs } = request;
  const redis = await connect(address);
  try {
    const worker = await openWorker(request, redis, say);
    const channels = new Set<JobChannel>();
    const open = <T>(
      lane: Lane,
      schema: z.ZodMiniType<T>,
      take: (worker: WorkerContext, payload: T, channel: JobChannel) => Promise<object>,
    ) => {
      const process = async (job: Job): Promise<object> => {
        const { data: payload } = schema.safeParse(job.data);
        if (!payload) throw new UnrecoverableError(`the job is not one that rounds ${version} can read`);
        const channel = new JobChannel(redis, job, leaseMs);
        channels.add(channel);
        if (signal.aborted) channel.stop();
        try {
          await channel.open();
          return await take(worker, payload, channel);
        } catch (error) {
          throw masked(error as Error, say);
        } finally {
          await channel.close();
          channels.delete(channel);
        }
      };
      return new Worker(queueName(worker.info.id, lane), process, {
        connection: waitingOptions(address),
        prefix: PREFIX,
        concurrency: lane === "turns" ? request.concurrency : 1,
        lockDuration: leaseMs,
        stalledInterval: Math.min(5000, Math.ceil(leaseMs / 2)),
        // Never rerun a stalled job. The run creates a new one from the journal.
        maxStalledCount: 0,
        runRetryDelay: 1000,
      })
        .on("lockRenewalFailed", (ids) => {
          for (const channel of channels) if (ids.includes(channel.id)) channel.stop();
        })
        .on("error", () => {});
    };
    const workers = [open("turns", turnJobSchema, takeTurn), open("checks", checkJobSchema, takeCheck)];
    await stayAnnounced(redis, worker, address, signal);

    for (const channel of channels) channel.stop();
    await withdraw(redis, worker.info).catch(() => {});
    const drained = Promise.all(workers.map((worker) => worker.close()));
    while (channels.size > 0) await sleep(50);
    // Without Redis no result can be handed in, and BullMQ would wait for it for ever.
    await Promise.race([drained, sleep(redis.status === "ready" ? leaseMs : 0)]);
  } finally {
    redis.disconnect();
  }
}

async function openWorker(request: WorkerRequest, redis: Redis, say: WorkerContext["say"]): Promise<WorkerContext> {
  const { concurrency, ceiling, leaseMs } = request;
  const repo = locate(request.repo);
  const wanted = request.name ?? slug(hostname().split(".")[0] ?? "", "worker", 30);
  const folder = join(userStateFolder(), "workers", `${wanted}-${digest(maskUrls(repo)).slice(0, 8)}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lock = tryLock(openWorkspace(folder), "run");
  if (lock.kind === "busy")
    throw new Failure(
      `Worker ${wanted} is already running here (process ${lock.holder.pid}). Raise its --concurrency, or give this one another --name.`,
    );
  const [clone, providers] = await Promise.all([
    Clone.open(join(folder, "clone"), repo),
    providersHere(request.providers),
  ]);
  // Store the id with the sessions, in this folder. Machines cloned from one image are told apart by their names.
  createFile(join(folder, "id"), randomHex());
  const id = digest(`${hostname()} ${readText(join(folder, "id"))}`);
  const taken = (await readRoster(redis)).some((other) => other.name === wanted && other.id !== id);
  const name = taken ? `${wanted.slice(0, 35)}-${id.slice(0, 4)}` : wanted;
  const info: WorkerInfo = { id, life: randomHex(), name, version, concurrency, leaseMs, ceiling, providers };
  say(`Worker ${describeWorker(info)}\nIts clone is ${clone.top}`);
  return { folder, info, clone, say };
}

async function stayAnnounced(
  redis: Redis,
  { info, say }: WorkerContext,
  { shown }: Address,
  signal: AbortSignal,
): Promise<void> {
  let said = "";
  while (!signal.aborted) {
    const text = await announce(redis, info).then(
      () => `Waiting for jobs from ${shown}`,
      () => `Redis at ${shown} does not answer. This worker keeps trying.`,
    );
    if (text !== said) say(text);
    said = text;
    await pause(Math.min(1000, info.leaseMs / 4), signal);
  }
}

/** Masks secrets in an error, as BullMQ writes its text and stack to Redis. */
function masked(error: Error, say: WorkerContext["say"]): Error {
  const text = redact(maskUrls(error.message));
  say(`A job failed: ${text}`);
  return error instanceof UnrecoverableError ? new UnrecoverableError(text) : new Error(text);
}

const randomHex = (): string => randomBytes(8).toString("hex");
