import { spawn } from "node:child_process";
import { once } from "node:events";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { closeFolders } from "../../system/sandbox/policy.ts";
import type { Launch, Session } from "../launch.ts";
import { invocationOf, prepare } from "./invocation.ts";
import { notStarted } from "./probe.ts";

/** Opens the provider's ordinary CLI on the user's terminal, as this agent. Throws a `Failure` if it cannot. */
export async function openInteractive(launch: Launch): Promise<{ exitCode: number; session?: Session }> {
  const invocation = invocationOf(launch, "interactive");
  const { file, args, input, session } = invocation;
  const child = spawn(file, args, {
    cwd: launch.cwd,
    env: prepare(invocation),
    stdio: [input ? "pipe" : "inherit", "inherit", "inherit"],
  });
  child.stdin?.on("error", () => {}).end(input);
  // Ctrl-C belongs to the CLI while it has the terminal.
  const ignore = () => {};
  process.on("SIGINT", ignore);
  try {
    const [code] = await once(child, "exit");
    const { fork: _, ...kept } = launch.resume ?? {};
    const bytes = (launch.resume?.bytes ?? 0) + Buffer.byteLength(launch.prompt);
    return { exitCode: code ?? EXIT.interrupted, session: session ? { ...kept, id: session, bytes } : undefined };
  } catch (error) {
    throw new Failure(notStarted(launch.role.provider, file, error as NodeJS.ErrnoException));
  } finally {
    process.off("SIGINT", ignore);
    if (invocation.sandbox) closeFolders(invocation.sandbox);
  }
}
