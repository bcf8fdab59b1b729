import { type Ran, type RunRequest, run } from "../../operations/run.ts";
import { Failure } from "../../protocol/failure.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { confirm, onTerminal } from "../prompt.ts";
import { Display } from "./display.ts";
import { interruptible } from "./interrupt.ts";

/** Runs in this process, and shows it as it goes. */
export async function runHere(workspace: Workspace, request: RunRequest): Promise<Ran> {
  const display = new Display();
  try {
    return await interruptible((signal) =>
      run(workspace, request, {
        signal,
        hear: (event, live) => display.hear(event, live),
        confirm: onTerminal() ? (question) => display.aside(() => confirm(question)) : undefined,
      }),
    );
  } finally {
    display.close();
  }
}

export const alreadyLive = ({ pid }: { pid: number }): Failure =>
  new Failure(
    `A run is already live here (process ${pid}). Watch it with: rounds log --follow. End it with: rounds stop`,
  );
