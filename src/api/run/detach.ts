import { spawn } from "node:child_process";
import { closeSync, fstatSync, mkdirSync, openSync, readFileSync } from "node:fs";
import type { Advice } from "../../core/protocol/advice.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { roundsCommand } from "../../installation.ts";
import { liveRun } from "../../store/lock/lock.ts";
import type { Workspace } from "../../store/workspace.ts";
import { agentEnvironment } from "../../system/secrets/environment.ts";
import type { RunEnd } from "./last-run.ts";
import type { RunObserver, RunRequest } from "./run.ts";
import { startOrJoin } from "./start-or-join.ts";

/** `said` is what the run has printed so far. */
export type Detached =
  | { kind: "started"; pid: number; said: string }
  /** It ended before any work began, as when there is nothing to do. `log` is `said` without the summary. */
  | { kind: "ended"; exitCode: number; said: string; log: string; end?: RunEnd }
  /** A run was live already. It has been handed the request's task. */
  | { kind: "busy"; pid: number };

/** An IPC message from a detached run to its parent process. A question is answered with a boolean. */
export type DetachedMessage =
  | { kind: "question"; text: string }
  | { kind: "going" }
  | { kind: "busy"; pid: number }
  /** `summaryAt` is the offset in the log file at which the run's summary begins. */
  | { kind: "ended"; end: RunEnd; summaryAt: number }
  | { kind: "failed"; text: string; exitCode: number; advice?: Advice };

const detachedLog = (workspace: Workspace): string => workspace.local("detached.log");

/**
 * Starts a run that outlives this process and its terminal, and that waits for the user's answers instead of ending.
 * Returns once the run is under way. What stops it before then, such as a missing login, is thrown as a `Failure`.
 */
export async function detach(
  workspace: Workspace,
  request: RunRequest = {},
  confirm?: RunObserver["confirm"],
): Promise<Detached> {
  return startOrJoin(workspace, request.task, async () => {
    const pid = liveRun(workspace)?.pid;
    return pid ? { kind: "busy", pid } : start(workspace, request, confirm);
  });
}

function start(workspace: Workspace, request: RunRequest, confirm?: RunObserver["confirm"]): Promise<Detached> {
  mkdirSync(workspace.local(), { recursive: true });
  const log = openSync(detachedLog(workspace), "a", 0o600);
  const earlier = fstatSync(log).size;
  const said = (upTo?: number): string =>
    readFileSync(detachedLog(workspace)).subarray(earlier, upTo).toString().trimEnd();
  const [node, script] = roundsCommand;
  const handover = JSON.stringify({ request, canAsk: !!confirm });
  const child = spawn(node, [script, "run", "--workspace", workspace.root, "--background", handover], {
    cwd: workspace.project,
    env: agentEnvironment(),
    detached: true,
    stdio: ["ignore", log, log, "ipc"],
  });
  closeSync(log);

  return new Promise((resolve, reject) => {
    let last: DetachedMessage | undefined;
    const giveUp = (error: unknown): void => {
      child.kill();
      reject(error);
    };
    child.on("error", reject).on("message", (message: DetachedMessage) => {
      last = message;
      if (message.kind === "question") confirm?.(message.text).then((yes) => child.send(yes), giveUp);
      if (message.kind !== "going") return;
      child.unref();
      resolve({ kind: "started", pid: child.pid ?? 0, said: said() });
    });
    child.on("close", (code) => {
      if (last?.kind === "going") return;
      if (last?.kind === "busy") resolve(last);
      else if (last?.kind === "failed") reject(new Failure(last.text, last.exitCode, last.advice));
      else if (code === null || code === EXIT.error) reject(new Failure(`The run did not start.\n${said()}`));
      else {
        const { end, summaryAt } = last?.kind === "ended" ? last : {};
        resolve({ kind: "ended", exitCode: code, said: said(), log: said(summaryAt), end });
      }
    });
  });
}
