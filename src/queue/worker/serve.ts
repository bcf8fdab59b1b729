import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Job, UnrecoverableError, Worker } from "bullmq";
import type { Redis } from "ioredis";
import type * as z from "zod/mini";
import { version } from "../../installation.ts";
import { Failure } from "../../protocol/failure.ts";
import type { Permissions, ProviderName } from "../../protocol/settings/role.ts";
import { slug } from "../../protocol/text/slug.ts";
import { redact } from "../../providers/access/secrets.ts";
import { digest } from "../../workspace/files/digest.ts";
import { createFile, readText } from "../../workspace/files/files.ts";
import { userStateFolder } from "../../workspace/files/folders.ts";
import { tryLock } from "../../workspace/lock/lock.ts";
import { openWorkspace } from "../../workspace/workspace.ts";
import { type Address, maskUrls } from "../address.ts";
import { connect, patientOptions } from "../connection.ts";
import { locate } from "../git-remote.ts";
import { announce, describeOffer, readRoster, withdraw } from "../roster.ts";
import { checkJobSchema, type Lane, type Offer, PREFIX, queueName, turnJobSchema } from "../wire.ts";
import { takeCheck } from "./check.ts";
import { Clone } from "./clone.ts";
import { Line } from "./line.ts";
import { providersHere } from "./offer.ts";
import type { Shop } from "./shop.ts";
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
export async function serve(request: WorkerRequest, signal: AbortSignal, say: Shop["say"]): Promise<void> {
  const { address, leaseMs } = request;
  const redis = await connect(address);
  try {
    const shop = await openShop(request, redis, say);
    const lines = new Set<Line>();
    const open = <T>(
      lane: Lane,
      schema: z.ZodMiniType<T>,
      take: (shop: Shop, order: T, line: Line) => Promise<object>,
    ) => {
      const process = async (job: Job): Promise<object> => {
        const { data: order } = schema.safeParse(job.data);
        if (!order) throw new UnrecoverableError(`the job is not one that rounds ${version} can read`);
        const line = new Line(redis, job, leaseMs);
        lines.add(line);
        if (signal.aborted) line.stop();
        try {
          await line.open();
          return await take(shop, order, line);
        } catch (error) {
          throw masked(error as Error, say);
        } finally {
          await line.close();
          lines.delete(line);
        }
      };
      return new Worker(queueName(shop.offer.id, lane), process, {
        connection: patientOptions(address),
        prefix: PREFIX,
        concurrency: lane === "turns" ? request.concurrency : 1,
        lockDuration: leaseMs,
        stalledInterval: Math.min(5000, Math.ceil(leaseMs / 2)),
        // A job that stalled is never run again as it is: the run makes a new one from the journal.
        maxStalledCount: 0,
        runRetryDelay: 1000,
      })
        .on("lockRenewalFailed", (ids) => {
          for (const line of lines) if (ids.includes(line.id)) line.stop();
        })
        .on("error", () => {});
    };
    const workers = [open("turns", turnJobSchema, takeTurn), open("checks", checkJobSchema, takeCheck)];
    await stayAnnounced(redis, shop, address, signal);

    for (const line of lines) line.stop();
    await withdraw(redis, shop.offer).catch(() => {});
    const drained = Promise.all(workers.map((worker) => worker.close()));
    while (lines.size > 0) await sleep(50);
    // Without Redis no result can be handed in, and BullMQ would wait for it for ever.
    await Promise.race([drained, sleep(redis.status === "ready" ? leaseMs : 0)]);
  } finally {
    redis.disconnect();
  }
}

async function openShop(request: WorkerRequest, redis: Redis, say: Shop["say"]): Promise<Shop> {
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
  // The folder holds the sessions, so the id goes with it. Machines made from one image differ by their names.
  createFile(join(folder, "id"), randomHex());
  const id = digest(`${hostname()} ${readText(join(folder, "id"))}`);
  const taken = (await readRoster(redis)).some((other) => other.name === wanted && other.id !== id);
  const name = taken ? `${wanted.slice(0, 35)}-${id.slice(0, 4)}` : wanted;
  const offer: Offer = { id, life: randomHex(), name, version, concurrency, leaseMs, ceiling, providers };
  say(`Worker ${describeOffer(offer)}\nIts clone is ${clone.top}`);
  return { folder, offer, clone, say };
}

async function stayAnnounced(
  redis: Redis,
  { offer, say }: Shop,
  { shown }: Address,
  signal: AbortSignal,
): Promise<void> {
  let said = "";
  while (!signal.aborted) {
    const text = await announce(redis, offer).then(
      () => `Waiting for jobs from ${shown}`,
      () => `Redis at ${shown} does not answer. This worker keeps trying.`,
    );
    if (text !== said) say(text);
    said = text;
    await sleep(Math.min(1000, offer.leaseMs / 4), undefined, { signal }).catch(() => {});
  }
}

/** BullMQ writes an error's text and stack to Redis. */
function masked(error: Error, say: Shop["say"]): Error {
  const text = redact(maskUrls(error.message));
  say(`A job failed: ${text}`);
  return error instanceof UnrecoverableError ? new UnrecoverableError(text) : new Error(text);
}

const randomHex = (): string => randomBytes(8).toString("hex");
