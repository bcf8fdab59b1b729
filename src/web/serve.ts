import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { theUser } from "../api/caller.ts";
import { Failure } from "../core/protocol/failure.ts";
import { openWorkspace } from "../store/workspace.ts";
import { hasCode } from "../system/files/files.ts";
import { appFor } from "./app.ts";
import { LOOPBACK, Pass } from "./pass.ts";

export interface Dashboard {
  /** Holds the token. */
  url: string;
  /** Leads to `url` once. Other users of the machine can read a browser's command line, so that gets this one. */
  openUrl: string;
}

/** This bundle's `Failure` is not the command's class, so a failure crosses over as a value. */
export type Served = ({ kind: "listening" } & Dashboard) | { kind: "failed"; text: string };

/** Serves the workspace in `root` until the process ends. Port 0 is any that is free. */
export async function serve(root: string, port: number): Promise<Served> {
  try {
    const workspace = openWorkspace(root);
    theUser(workspace, "open the dashboard");
    const server = createServer();
    await new Promise<void>((resolve, reject) => server.on("error", reject).listen(port, LOOPBACK, resolve));
    const pass = new Pass((server.address() as AddressInfo).port);
    server.on("request", getRequestListener(appFor(workspace, pass).fetch));
    return { kind: "listening", url: pass.url, openUrl: pass.openUrl };
  } catch (error) {
    if (error instanceof Failure) return { kind: "failed", text: error.message };
    if (!hasCode(error, "EADDRINUSE", "EACCES")) throw error;
    const fault = hasCode(error, "EACCES") ? "needs more rights than you have" : "is in use";
    return { kind: "failed", text: `Port ${port} ${fault}. Name another, or leave out --port to get a free one.` };
  }
}
