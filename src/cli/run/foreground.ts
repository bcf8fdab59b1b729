import { type Ran, type RunRequest, run } from "../../api/run/run.ts";
import { startOrJoin } from "../../api/run/start-or-join.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { toolsInProcess } from "../../mcp/in-process.ts";
import type { Workspace } from "../../store/workspace.ts";
import { confirm, onTerminal } from "../prompt.ts";
import { Display } from "./display.ts";
import { interruptible } from "./interrupt.ts";
import { Questions } from "./questions.ts";

/** Runs in this process, and shows it as it goes. */
export async function runHere(workspace: Workspace, request: RunRequest): Promise<Ran> {
  const display = new Display();
  const questions = onTerminal() && !request.step ? new Questions(workspace, display) : undefined;
  const confirmAside = (question: string): Promise<boolean> => {
    questions?.withdraw();
    return display.aside(() => confirm(question));
  };
  try {
    const start = (): Promise<Ran> =>
      interruptible((signal) =>
        run(
          workspace,
          { ...request, tools: toolsInProcess },
          {
            signal,
            hear: (event, live) => display.hear(event, live),
            confirm: onTerminal() ? confirmAside : undefined,
            ask: questions && ((needs) => questions.ask(needs)),
          },
        ),
      );
    return await startOrJoin(workspace, request.task, start);
  } finally {
    questions?.withdraw();
    display.close();
  }
}

export const alreadyLive = ({ pid }: { pid: number }): Failure =>
  new Failure(
    `A run is already live here (process ${pid}). Watch it with: rounds log --follow. End it with: rounds stop`,
  );
