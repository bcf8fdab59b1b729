import { spawn } from "node:child_process";
import { toned } from "../api/text/lines.ts";
import { Failure } from "../core/protocol/failure.ts";
import type { serve } from "../web/serve.ts";
import { loadBundle } from "./bundle.ts";
import { print } from "./terminal.ts";

interface Options {
  port?: number;
  open: boolean;
  /** The environment for the browser, if this process's would not find the user's own browser and profile. */
  browserEnv?: NodeJS.ProcessEnv;
}

/** Serves the dashboard until the process ends, and prints its address. */
export async function showDashboard(root: string, { port = 0, open, browserEnv }: Options): Promise<void> {
  const served = await loadBundle<{ serve: typeof serve }>("web").serve(root, port);
  if (served.kind === "failed") throw new Failure(served.text);
  print([
    toned("strong", `Dashboard: ${served.url}`),
    toned("faint", "Whoever has this address can act as you. Ctrl-C closes it."),
  ]);
  if (open) openBrowser(served.openUrl, browserEnv);
}

/** A failure is ignored: without a browser, the user still has the printed address. */
function openBrowser(url: string, env = process.env): void {
  const program = env.BROWSER || (process.platform === "darwin" ? "open" : "xdg-open");
  spawn(program, [url], { env, stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
