// The control channel, by which other processes talk to the live run: one file for each request, and one for its reply.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../../core/protocol/failure.ts";
import { createFile, listFolder, readJson, writeJson } from "../../system/files/files.ts";
import type { ProcessIdentity } from "../../system/process/identity.ts";
import { isSameProcess, ownIdentity } from "../../system/process/identity.ts";
import { nextStamp } from "../rooms/rooms.ts";
import type { Workspace } from "../workspace.ts";
import { liveRun, refuseIfCopied } from "./lock.ts";

export type ControlRequest =
  /** Read the rooms and the settings again. */
  | { kind: "refresh" }
  /** Fold now, and close the turns by hand that are over. */
  | { kind: "fold" }
  /** The user has read this mail. */
  | { kind: "read"; ids: string[] }
  | { kind: "stop"; agent?: string }
  /** An agent that was stopped may have turns again. */
  | { kind: "release"; agent: string }
  /** `file` is the user's message, which the interrupted turn is given. */
  | { kind: "tell"; agent: string; file: string }
  /** Work on this task too. */
  | { kind: "include"; task: string }
  /** Begin the turn that a person takes as this agent. The reply comes once its folder is ready. */
  | { kind: "begin-turn"; agent: string; mode: "commands" | "session" };

interface Envelope {
  /** The run that it is for. A later run drops it. */
  run: ProcessIdentity;
  request: ControlRequest;
  wantsReply: boolean;
}

type Reply = { kind: "done" } | { kind: "refused"; text: string; exitCode: number };

export interface Received {
  request: ControlRequest;
  acknowledge(refusal?: Failure): void;
}

const POLL_MS = 10;

export const controlFolder = (workspace: Workspace): string => workspace.local("control");
const replyPath = (workspace: Workspace, name: string): string => workspace.local("replies", name);

/** Tells the live run, if there is one, and does not wait. */
export function sendControl(workspace: Workspace, request: ControlRequest): void {
  const run = liveRun(workspace);
  if (run) write(workspace, { run, request, wantsReply: false });
}

/**
 * Sends the live run a control request and waits for the reply. Throws if it refuses. `no-run` means that no run is
 * live or it ended first, so the caller may take the lock. After `timed-out` the request is still pending.
 */
export async function askRun(
  workspace: Workspace,
  request: ControlRequest,
  timeoutMs = Number.POSITIVE_INFINITY,
): Promise<"done" | "no-run" | "timed-out"> {
  const run = liveRun(workspace);
  if (!run) return "no-run";
  refuseIfCopied(workspace, run);
  const path = replyPath(workspace, write(workspace, { run, request, wantsReply: true }));
  for (const deadline = performance.now() + timeoutMs; performance.now() < deadline; await sleep(POLL_MS)) {
    // Check liveness before reading the reply, as a run may reply and then end.
    const isLive = isSameProcess(liveRun(workspace), run);
    const reply = readJson<Reply>(path);
    if (reply) rmSync(path, { force: true });
    if (reply?.kind === "refused") throw new Failure(reply.text, reply.exitCode);
    if (reply) return "done";
    if (!isLive) return askRun(workspace, request, deadline - performance.now());
  }
  return "timed-out";
}

/** Takes this run's waiting requests, oldest first. */
export function takeControlRequests(workspace: Workspace): Received[] {
  return waiting(workspace).flatMap(([name, envelope]) => {
    rmSync(join(controlFolder(workspace), name), { force: true });
    if (!envelope) return [];
    const acknowledge = (refusal?: Failure): void => {
      const reply: Reply = refusal
        ? { kind: "refused", text: refusal.message, exitCode: refusal.exitCode }
        : { kind: "done" };
      if (envelope.wantsReply) writeJson(replyPath(workspace, name), reply);
    };
    return [{ request: envelope.request, acknowledge }];
  });
}

/** Polls for a stop request, for code that blocks the engine from handling control requests. */
export const isAskedToStop = (workspace: Workspace): boolean =>
  waiting(workspace).some(([, envelope]) => envelope?.request.kind === "stop" && !envelope.request.agent);

function write(workspace: Workspace, envelope: Envelope): string {
  const name = `${nextStamp()}-${process.pid}.json`;
  createFile(join(controlFolder(workspace), name), JSON.stringify(envelope));
  return name;
}

/** Each file, with its content if it is for this process. */
function waiting(workspace: Workspace): [name: string, envelope?: Envelope][] {
  const names = listFolder(controlFolder(workspace)).flatMap(({ name }) => (name.endsWith(".json") ? name : []));
  return names.sort().map((name) => {
    const envelope = readJson<Envelope>(join(controlFolder(workspace), name));
    return [name, isSameProcess(envelope?.run, ownIdentity()) ? envelope : undefined];
  });
}
