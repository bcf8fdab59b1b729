import { stripVTControlCharacters } from "node:util";
import { shellEnvironment } from "../secrets/environment.ts";
import { redact } from "../secrets/redact.ts";
import { forgetMembers, notedMembers } from "./members.ts";
import { runProcess } from "./run-process.ts";
import { Tail } from "./tail.ts";
import { endTree } from "./tree.ts";

export interface ShellOptions {
  cwd: string;
  /** An undefined value removes the variable. */
  env?: NodeJS.ProcessEnv;
  timeoutMs: number;
  signal?: AbortSignal;
  input?: string;
  /** Gets all the output as it comes, unmasked. */
  onOutput?(text: string): void;
}

export interface ShellResult {
  kind: "passed" | "failed" | "timed-out" | "interrupted";
  /** The end of both streams, without secrets or colours. */
  output: string;
}

const OUTPUT_LIMIT = 8000;

/** Runs a check, a set-up or a notification, with no provider's key in its environment. */
export async function runShell(line: string, options: ShellOptions): Promise<ShellResult> {
  const tail = new Tail(OUTPUT_LIMIT);
  const ending = await runProcess({
    ...options,
    file: "/bin/sh",
    args: ["-c", line],
    env: { ...shellEnvironment(), ...options.env },
    onOutput(text) {
      tail.add(text);
      options.onOutput?.(text);
    },
  });
  const output = tail.read((text) => redact(stripVTControlCharacters(text)));
  switch (ending.kind) {
    case "exit":
      return { kind: ending.code === 0 ? "passed" : "failed", output };
    case "not-started":
      return { kind: "failed", output: `cannot start a shell in ${options.cwd}: ${ending.error.message}` };
    case "interrupted":
      return { kind: "interrupted", output };
    case "timed-out":
    case "silent":
      return { kind: "timed-out", output };
  }
}

/** Ends every process that has `ROUNDS_TURN_MARK=<marker>` in its environment or was noted under it, and all that those started. */
export async function endLeftovers(marker: string): Promise<void> {
  if (!marker) return;
  await endTree({ mark: `ROUNDS_TURN_MARK=${marker}`, known: notedMembers(marker) });
  forgetMembers(marker);
}
