import { createRequire } from "node:module";
import { join } from "node:path";
import { Option } from "commander";
import { packageRoot } from "../installation.ts";
import type * as OnQueue from "./on-queue.ts";

export const QUEUE_VARIABLE = "ROUNDS_QUEUE";

export const queueOption = (description: string): Option =>
  new Option("--queue <url>", description).env(QUEUE_VARIABLE);

/** A bundle of its own, with BullMQ and its own copy of the engine, so that a single machine loads none of it. */
export function onQueue(): typeof OnQueue {
  const bundle = join(packageRoot, "dist", "queue.cjs");
  return createRequire(bundle)(bundle);
}
