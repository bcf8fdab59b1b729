import { commandIn, programFor } from "./program.ts";
import { reportFault } from "./show/fault.ts";

/** Carries out one command line, and leaves its exit code in `process.exitCode`. */
export async function runCli(args: string[]): Promise<void> {
  try {
    await (await programFor(commandIn(args))).parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = reportFault(error);
  }
}
