import { Redis, type RedisOptions } from "ioredis";
import { Failure } from "../core/protocol/failure.ts";
import type { Address } from "./address.ts";

const CLUSTER = "it is a Redis Cluster, and the queues need all their keys on one server";
const ANSWER_MS = 10_000;

/** Options for BullMQ's workers, whose commands must wait until a broken connection is restored. */
export const waitingOptions = ({ options }: Address): RedisOptions => ({
  ...options,
  maxRetriesPerRequest: null,
  connectTimeout: ANSWER_MS,
  retryStrategy: (tries) => Math.min(100 * tries, 2000),
});

/** A connection that reconnects by itself. Its commands fail at once while Redis is down. */
export async function connect(address: Address): Promise<Redis> {
  const redis = new Redis({
    ...waitingOptions(address),
    lazyConnect: true,
    enableOfflineQueue: false,
    autoResendUnfulfilledCommands: false,
    commandTimeout: ANSWER_MS,
    disconnectTimeout: 0,
  });
  let fault: Error | undefined;
  // BullMQ adds listeners for each job that is under way.
  redis.setMaxListeners(0).on("error", (error: Error) => {
    fault ??= error;
  });
  await redis.connect().catch((error: Error) => {
    fault ??= error;
  });
  // Selecting a missing database only emits an error event, and would leave the connection on database 0.
  if (!fault && (await isCluster(redis))) fault = new Error(CLUSTER);
  if (!fault) return redis;
  redis.disconnect();
  throw new Failure(`Redis at ${address.shown} cannot be used: ${causeOf(fault)}. ${wayOut(fault)}`);
}

/** Detects a cluster by using two keys in different slots. INFO would also tell, but a hosted Redis may forbid it. */
const isCluster = (redis: Redis): Promise<boolean> =>
  redis.exists("rounds:a", "rounds:b").then(
    () => false,
    ({ message }: Error) => /^(CROSSSLOT|MOVED|CLUSTERDOWN)/.test(message),
  );

const causeOf = (error: NodeJS.ErrnoException): string => (error.message || `${error.code}`).replace(/\.$/, "");

function wayOut({ message }: Error): string {
  if (/cluster/i.test(message)) return "Use a Redis that is not in cluster mode.";
  if (/NOAUTH|WRONGPASS/.test(message)) return "Give its password in the URL: redis://:PASSWORD@host";
  if (/certificate/i.test(message)) return "Name the authority that signed its certificate: rediss://host?ca=FILE";
  return "Start it or correct the URL, which begins with rediss:// if the server uses TLS.";
}
