import { runCli } from "./run-cli.ts";

// A closed pipe, as with `| head`, must not end a run.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

void runCli(process.argv.slice(2));
