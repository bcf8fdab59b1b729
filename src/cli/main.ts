import { commandIn, programFor } from "./program.ts";
import { reportFault } from "./show/fault.ts";

// A reader that has seen enough, as `head` has, is no reason to end a run.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

const args = process.argv.slice(2);
programFor(commandIn(args))
  .then((program) => program.parseAsync(args, { from: "user" }))
  .catch((error: unknown) => {
    process.exitCode = reportFault(error);
  });
