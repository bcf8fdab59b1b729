import { rmSync } from "node:fs";
import { createFile, listFolder, readJson, writeJson } from "../../system/files/files.ts";
import { isAlive, ownIdentity, type ProcessIdentity } from "../../system/process/identity.ts";
import { nextStamp } from "../rooms/rooms.ts";
import type { Workspace } from "../workspace.ts";

/** What another process asks of the live run. */
export type ControlRequest =
  /** Look at the rooms again. */
  | { kind: "look" }
  /** Fold now: the user is waiting for the bot's reply. */
  | { kind: "fold" }
  /** The user has read this mail. */
  | { kind: "read"; ids: string[] }
  | { kind: "stop"; agent?: string }
  /** An agent that was stopped may have turns again. */
  | { kind: "release"; agent: string }
  /** `file` is the user's message, which the interrupted turn is given. */
  | { kind: "tell"; agent: string; file: string }
  /** Work on this task too. */
  | { kind: "include"; task: string };

export const controlFolder = (workspace: Workspace): string => workspace.local("control");

export function sendControl(workspace: Workspace, request: ControlRequest): void {
  createFile(`${controlFolder(workspace)}/${nextStamp()}-${process.pid}.json`, JSON.stringify(request));
}

/** Takes the waiting orders, oldest first. */
export function takeControlRequests(workspace: Workspace): ControlRequest[] {
  const names = listFolder(controlFolder(workspace))
    .map(({ name }) => name)
    .filter((name) => name.endsWith(".json"));
  return names.sort().flatMap((name) => {
    const path = `${controlFolder(workspace)}/${name}`;
    const request = readJson<ControlRequest>(path);
    rmSync(path, { force: true });
    return request ?? [];
  });
}

/** Marks an agent as being run by hand for as long as this process lives, or until the result is called. */
export function markByHand(workspace: Workspace, agent: string): () => void {
  const path = workspace.local("by-hand", agent);
  writeJson(path, ownIdentity());
  return () => rmSync(path, { force: true });
}

export function agentsByHand(workspace: Workspace): string[] {
  return listFolder(workspace.local("by-hand")).flatMap(({ name }) => {
    const holder = readJson<ProcessIdentity>(workspace.local("by-hand", name));
    return holder && isAlive(holder) ? [name] : [];
  });
}
