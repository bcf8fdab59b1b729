import { CommanderError } from "commander";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { warn } from "../terminal.ts";

/** Says what went wrong, and returns the exit code. Only a bug gets a stack trace. */
export function reportFault(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.finished : EXIT.usage;
  warn([describeFault(error)]);
  return error instanceof Failure ? error.exitCode : EXIT.error;
}

function describeFault(error: unknown): string {
  if (error instanceof Failure) return error.message;
  const { code, syscall, message, stack } = error as NodeJS.ErrnoException;
  if (code === "ENOSPC" || code === "EDQUOT")
    return "The disk is full. Nothing that was recorded is lost. Free some space, and run the command again.";
  if (syscall) return `${message}. Mend that, and run the command again.`;
  return `This is a bug in rounds. Nothing that was recorded is lost.\n${stack ?? error}`;
}
