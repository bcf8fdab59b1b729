import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { theUser } from "../api/caller.ts";
import { Failure } from "../core/protocol/failure.ts";
import { openWorkspace } from "../store/workspace.ts";
import { hasCode, ifPossible, readJson, writeJson } from "../system/files/files.ts";
import { Access, LOOPBACK } from "./access.ts";
import { appFor } from "./app.ts";

export interface Dashboard {
  /** Holds the token. */
  url: string;
  /** A one-time redirect to `url`, for the browser's command line, which other users of the machine can read. */
  openUrl: string;
}

/** This bundle has its own copy of `Failure`, which the command cannot catch, so a failure is returned as a value. */
export type Served = ({ kind: "listening" } & Dashboard) | { kind: "failed"; text: string };

/** Serves the workspace in `root` until the process ends. Port 0 is the last one if that is free, and else any. */
export async function serve(root: string, port: number): Promise<Served> {
  try {
    const workspace = openWorkspace(root);
    theUser(workspace, "open the dashboard");
    const server = createServer();
    const listen = async (on: number) => once(server.listen(on, LOOPBACK), "listening");
    // Browser storage and the permission to notify belong to one port, so try the last one first.
    const record = workspace.local("dashboard.json");
    const last = port ? undefined : readJson<{ port: number }>(record)?.port;
    await (last ? listen(last).catch(() => listen(0)) : listen(port));
    const taken = (server.address() as AddressInfo).port;
    ifPossible(() => writeJson(record, { port: taken }));
    const access = new Access(taken);
    server.on("request", getRequestListener(appFor(workspace, access).fetch));
    return { kind: "listening", url: access.url, openUrl: access.openUrl };
  } catch (error) {
    if (error instanceof Failure) return { kind: "failed", text: error.message };
    if (!hasCode(error, "EADDRINUSE", "EACCES")) throw error;
    const fault = hasCode(error, "EACCES") ? "needs more rights than you have" : "is in use";
    return { kind: "failed", text: `Port ${port} ${fault}. Name another, or leave out --port to get a free one.` };
  }
}
