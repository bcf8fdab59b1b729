import { createInterface } from "node:readline/promises";
import { EXIT, Failure } from "../core/protocol/failure.ts";
import { plainText } from "../core/protocol/text/plain-text.ts";

export const onTerminal = (): boolean => !!process.stdin.isTTY && !!process.stdout.isTTY;

/** Ctrl-C and Ctrl-D at a question end the command. */
export async function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new AbortController();
  terminal.on("SIGINT", () => terminal.close()).on("close", () => closed.abort());
  try {
    return (await terminal.question(`${plainText(question)} `, { signal: closed.signal })).trim();
  } catch {
    throw new Failure("Stopped.", EXIT.interrupted);
  } finally {
    terminal.close();
  }
}

export async function confirm(question: string, preset: "yes" | "no" = "no"): Promise<boolean> {
  return /^y(es)?$/i.test((await ask(`${question} ${preset === "yes" ? "[Y/n]" : "[y/N]"}`)) || preset);
}
