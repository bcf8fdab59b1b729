// `dist/queue.cjs`. It has its own copy of the error classes, so it reports its own errors.

import { EXIT, Failure } from "../core/protocol/failure.ts";
import { nameFault, readName } from "../core/protocol/names.ts";
import { readDuration } from "../core/protocol/text/dates.ts";
import { cite } from "../core/protocol/text/plain-text.ts";
import { wayOut } from "../core/protocol/text/suggest.ts";
import { vocabulary } from "../core/protocol/text/words.ts";
import { type Address, readAddress } from "../worker/address.ts";
import { workersAt } from "../worker/dispatch/open.ts";
import { locate } from "../worker/git-remote.ts";
import { CEILINGS } from "../worker/roster.ts";
import { OFFERABLE } from "../worker/serve/providers.ts";
import { serve } from "../worker/serve/serve.ts";
import { type RunFlags, runCommand } from "./commands/run.ts";
import type { WorkerFlags } from "./commands/worker.ts";
import { QUEUE_VARIABLE } from "./queue.ts";
import { interruptible } from "./run/interrupt.ts";
import { reportFault } from "./show/fault.ts";
import { print } from "./terminal.ts";

const REPO_VARIABLE = "ROUNDS_QUEUE_REPO";
const LEAST_LEASE_MS = 1000;

export const run = (words: string[], flags: RunFlags & { queue: string }): Promise<void> =>
  reporting(() => {
    const address = takeAddress("run", flags.queue);
    const repo = locate(flags.repo ?? process.env[REPO_VARIABLE] ?? "origin");
    delete process.env[REPO_VARIABLE];
    // Pass these to the detached run in its environment, which other users cannot read.
    if (flags.detach) Object.assign(process.env, { [QUEUE_VARIABLE]: flags.queue, [REPO_VARIABLE]: repo });
    return runCommand(words, { ...flags, isolate: true }, workersAt(address, repo));
  });

export const worker = (flags: WorkerFlags): Promise<void> =>
  reporting(async () => {
    const { queue, repo, concurrency, permissions, providers, lease } = flags;
    const name = flags.name === undefined ? undefined : readName(flags.name);
    const fault = name === undefined ? undefined : nameFault(name)?.replace("an agent's", "a worker's");
    if (fault) throw new Failure(`--name: ${fault}.`, EXIT.usage);
    const leaseMs = readDuration(lease) ?? 0;
    if (leaseMs < LEAST_LEASE_MS) throw new Failure("--lease is a second or more, such as 30s or 2m.", EXIT.usage);
    const request = {
      ...{ address: takeAddress("worker", queue), repo, name, concurrency, leaseMs: Math.round(leaseMs) },
      ceiling: oneOf("--permissions", permissions, CEILINGS),
      providers: providers?.match(/[^\s,]+/g)?.map((provider) => oneOf("--providers", provider, OFFERABLE)),
    };
    await interruptible((signal) => serve(request, signal, print));
    // A connection that BullMQ is still trying to make would keep the process alive.
    process.exit();
  });

/**
 * Reads the Redis URL, and hides it: agents and checks inherit the environment, and anyone can list a process's
 * arguments.
 */
function takeAddress(command: string, url: string): Address {
  delete process.env[QUEUE_VARIABLE];
  const address = readAddress(url);
  process.title = `rounds ${command} --queue ${address.shown}`;
  return address;
}

function oneOf<T extends string>(flag: string, given: string, known: readonly T[]): T {
  const found = vocabulary(known)(given);
  if (found) return found;
  throw new Failure(`${flag}: ${cite(given)} is not known.${wayOut(given, known)}`, EXIT.usage);
}

async function reporting(work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    process.exitCode = reportFault(error);
  }
}
