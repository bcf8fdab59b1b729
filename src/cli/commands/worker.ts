import type { Command } from "commander";
import { count } from "../options.ts";
import { onQueue, queueOption } from "../queue.ts";

export interface WorkerFlags {
  queue: string;
  repo: string;
  concurrency: number;
  name?: string;
  permissions: string;
  providers?: string;
  lease: string;
}

export function register(program: Command): void {
  program
    .command("worker")
    .description("take turns and checks for a run on another machine")
    .addOption(queueOption("the run's Redis. Whoever can write to it can run code here").makeOptionMandatory())
    .requiredOption("--repo <url>", "the git remote that the run pushes to")
    .option("--concurrency <n>", "turns at a time", count, 1)
    .option("--name <name>", "what the run calls this worker (default: this machine's name)")
    .option(
      "--permissions <level>",
      "the widest that a turn may have: read-only, edit, sandbox, auto or bypass",
      "sandbox",
    )
    .option("--providers <names>", "offer only these, such as claude,command (default: all that are logged in)")
    .option("--lease <time>", "how long it may be out of touch before its jobs go to others", "30s")
    .action((flags: WorkerFlags) => onQueue().worker(flags));
}
