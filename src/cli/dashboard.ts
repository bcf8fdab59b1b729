import { spawn } from "node:child_process";
import { toned } from "../api/text/lines.ts";
import { Failure } from "../core/protocol/failure.ts";
import type { serve } from "../web/serve.ts";
import { loadBundle } from "./bundle.ts";
import { print } from "./terminal.ts";

interface Options {
  port?: number;
  open: boolean;
  /** In place of this process's, which may not lead to the user's own browser and profile. */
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

/** Where there is no browser to be had, the printed address still serves. */
function openBrowser(url: string, env = process.env): void {
  const program = env.BROWSER || (process.platform === "darwin" ? "open" : "xdg-open");
  spawn(program, [url], { env, stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
