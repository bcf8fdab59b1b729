import { Option } from "commander";
import { loadBundle } from "./bundle.ts";
import type * as OnQueue from "./on-queue.ts";

export const QUEUE_VARIABLE = "ROUNDS_QUEUE";

export const queueOption = (description: string): Option =>
  new Option("--queue <url>", description).env(QUEUE_VARIABLE);

/** A bundle of its own, with BullMQ and its own copy of the engine, so that a single machine loads none of it. */
export const onQueue = (): typeof OnQueue => loadBundle("queue");
