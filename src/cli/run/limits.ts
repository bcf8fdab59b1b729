import type { Command } from "commander";
import { dollars } from "../options.ts";
import { readUntil } from "./until.ts";

export const withLimitOptions = (command: Command): Command =>
  command
    .option("--budget <usd>", "the most that this run may spend", dollars)
    .option("--until <time>", "start no turn from then on: 07:30, 6h or a date with its time", (text) =>
      readUntil(text),
    );
