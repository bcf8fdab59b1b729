import { rmSync } from "node:fs";
import { createFile, listFolder, readJson, writeJson } from "../files/files.ts";
import { nextStamp } from "../rooms/rooms.ts";
import type { Workspace } from "../workspace.ts";
import { isAlive, ownIdentity, type ProcessIdentity } from "./process-identity.ts";

/** What another process asks of the live run. */
export type Order =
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

export const ordersFolder = (workspace: Workspace): string => workspace.local("orders");

export function order(workspace: Workspace, request: Order): void {
  createFile(`${ordersFolder(workspace)}/${nextStamp()}-${process.pid}.json`, JSON.stringify(request));
}

/** Takes the waiting orders, oldest first. */
export function takeOrders(workspace: Workspace): Order[] {
  const names = listFolder(ordersFolder(workspace))
    .map(({ name }) => name)
    .filter((name) => name.endsWith(".json"));
  return names.sort().flatMap((name) => {
    const path = `${ordersFolder(workspace)}/${name}`;
    const request = readJson<Order>(path);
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
