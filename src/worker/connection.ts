import { Redis, type RedisOptions } from "ioredis";
import { Failure } from "../core/protocol/failure.ts";
import type { Address } from "./address.ts";

const ANSWER_MS = 10_000;

/** For BullMQ's workers, whose commands have to wait out a broken connection. */
export const patientOptions = ({ options }: Address): RedisOptions => ({
  ...options,
  maxRetriesPerRequest: null,
  connectTimeout: ANSWER_MS,
  retryStrategy: (tries) => Math.min(100 * tries, 2000),
});

/** A connection whose commands fail at once while Redis is away, and which comes back by itself. */
export async function connect(address: Address): Promise<Redis> {
  const redis = new Redis({
    ...patientOptions(address),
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
  // A database that does not exist is only an event, and would leave the connection on database 0.
  if (!fault) return redis;
  redis.disconnect();
  throw new Failure(`Redis at ${address.shown} cannot be used: ${causeOf(fault)}. ${wayOut(fault)}`);
}

const causeOf = (error: NodeJS.ErrnoException): string => (error.message || `${error.code}`).replace(/\.$/, "");

function wayOut({ message }: Error): string {
  if (/NOAUTH|WRONGPASS/.test(message)) return "Give its password in the URL: redis://:PASSWORD@host";
  if (/certificate/i.test(message)) return "Name the authority that signed its certificate: rediss://host?ca=FILE";
  return "Start it or correct the URL, which begins with rediss:// if the server uses TLS.";
}
