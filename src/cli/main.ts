import { runCli } from "./run-cli.ts";

// A reader that has seen enough, as `head` has, is no reason to end a run.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

void runCli(process.argv.slice(2));
