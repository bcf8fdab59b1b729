import { once } from "node:events";
import { fstatSync } from "node:fs";
import type { DetachedMessage } from "../../api/run/detach.ts";
import { endOf } from "../../api/run/last-run.ts";
import { type RunRequest, run } from "../../api/run/run.ts";
import { memberOf } from "../../core/board/team.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { isModel } from "../../core/protocol/settings/abilities.ts";
import { toolsInProcess } from "../../mcp/in-process.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { RunEvent } from "../../turns/run-event.ts";
import { showSummary } from "../show/summary.ts";
import { print } from "../terminal.ts";
import { Display } from "./display.ts";
import { interruptible } from "./interrupt.ts";

/** An invalid API key shows only in the first request, so the parent process waits this long for it. */
const FIRST_ANSWER_MS = 8000;

/** The process that `detach` starts. Its output goes to a file, and its parent listens until the run is under way. */
export async function runInBackground(
  workspace: Workspace,
  handover: string,
  remote?: RunRequest["remote"],
): Promise<number> {
  const { request, canAsk }: { request: RunRequest; canAsk: boolean } = JSON.parse(handover);
  const lingerOn = [...(request.lingerOn ?? []), "waiting" as const];
  const display = new Display();
  const starter = new Starter();
  try {
    const ran = await interruptible((signal) =>
      run(
        workspace,
        { ...request, lingerOn, remote, tools: toolsInProcess, checkUpFront: true },
        {
          signal,
          hear(event, live) {
            display.hear(event, live);
            starter.hear(event);
          },
          confirm: canAsk ? (question) => starter.ask(question, signal) : undefined,
        },
      ),
    );
    if (ran.kind === "busy") {
      starter.leave({ kind: "busy", pid: ran.run.pid });
      return 0;
    }
    if (ran.ending.kind !== "failed")
      starter.leave({ kind: "ended", end: endOf(ran.ending), summaryAt: fstatSync(process.stdout.fd).size });
    print(showSummary(ran.ending, ran.summary));
    if (ran.ending.kind === "failed") throw ran.ending.error;
    return ran.exitCode;
  } catch (error) {
    if (error instanceof Failure)
      starter.leave({ kind: "failed", text: error.message, exitCode: error.exitCode, advice: error.advice });
    throw error;
  }
}

class Starter {
  private listens = process.connected;
  private timer?: NodeJS.Timeout;
  private inPreflight = false;

  hear(event: RunEvent): void {
    if (!this.listens) return;
    const going = (): void => this.leave({ kind: "going" });
    if (event.kind === "preflight") this.inPreflight = event.stage === "began";
    if (this.inPreflight) this.stopTimer();
    else if (isUnderWay(event)) going();
    else if (event.kind === "committed") this.timer ??= setTimeout(going, FIRST_ANSWER_MS).unref();
  }

  async ask(text: string, signal: AbortSignal): Promise<boolean> {
    if (!this.listens || !process.connected) {
      print(`${text} No, as nobody is there to answer.`);
      return false;
    }
    this.stopTimer();
    process.send?.({ kind: "question", text } satisfies DetachedMessage);
    // A listener that is left on the channel would keep this process alive.
    const over = new AbortController();
    const ends = [once(process, "message", over), once(process, "disconnect", over), once(signal, "abort", over)];
    const [answer] = await Promise.race(ends).finally(() => over.abort());
    if (typeof answer === "boolean") return answer;
    throw new Failure(`${text}\nNobody answered, so the run did not start.`);
  }

  private stopTimer(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  leave(message: DetachedMessage): void {
    if (this.listens && process.connected) process.send?.(message, () => process.connected && process.disconnect());
    this.listens = false;
  }
}

function isUnderWay(event: RunEvent): boolean {
  if (event.kind === "progress") return event.progress.spend.tokens > 0 || !!event.queued;
  if (event.kind === "preflight") return event.stage === "late";
  if (event.kind !== "committed") return event.kind === "waiting" || event.kind === "bot-busy";
  const needsNoLogin = (agent: string): boolean => !isModel(memberOf(event.after.team, agent));
  return event.commit.events.some((change) => change.kind === "turn-started" && needsNoLogin(change.turn.agent));
}
