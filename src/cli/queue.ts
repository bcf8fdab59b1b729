import { Option } from "commander";
import { loadBundle } from "./bundle.ts";
import type * as OnQueue from "./on-queue.ts";

export const QUEUE_VARIABLE = "ROUNDS_QUEUE";

export const queueOption = (description: string): Option =>
  new Option("--queue <url>", description).env(QUEUE_VARIABLE);

/** Loads the queue bundle, which has BullMQ and its own copy of the engine. Runs without workers never load it. */
export const onQueue = (): typeof OnQueue => loadBundle("queue");
