import { type ChildProcess, spawn } from "node:child_process";
import type { RunEvent } from "../../turns/run-event.ts";

/** Keeps a Mac from idle sleep while the run has work. Work that waits for a provider's reset counts. */
export function keepAwake(platform: string = process.platform): { hear(event: RunEvent): void; close(): void } {
  let child: ChildProcess | undefined;
  const close = (): void => {
    child?.kill();
    child = undefined;
  };
  const hear = (event: RunEvent): void => {
    if (event.kind === "waiting" && event.for !== "provider") close();
    else if (platform === "darwin" && !child && isWork(event)) {
      // With -w, caffeinate exits when this process does, however that ends.
      child = spawn("caffeinate", ["-i", "-w", String(process.pid)], { stdio: "ignore" }).on("error", () => {});
      child.unref();
    }
  };
  return { hear, close };
}

const isWork = (event: RunEvent): boolean =>
  event.kind === "waiting" ||
  event.kind === "bot-busy" ||
  (event.kind === "committed" && event.commit.events.some(({ kind }) => kind === "turn-started"));
