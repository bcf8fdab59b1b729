import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { packageRoot } from "../installation.ts";
import { Failure } from "../protocol/failure.ts";
import type { serve } from "../web/serve.ts";
import { print, toned } from "./terminal.ts";

/** Serves the dashboard until the process ends, and prints its address. */
export async function showDashboard(root: string, { port = 0, open }: { port?: number; open: boolean }): Promise<void> {
  // A bundle of its own, so that no other command pays for it.
  const bundle = join(packageRoot, "dist", "web.cjs");
  const web: { serve: typeof serve } = createRequire(bundle)(bundle);
  const served = await web.serve(root, port);
  if (served.kind === "failed") throw new Failure(served.text);
  print([
    toned("strong", `Dashboard: ${served.url}`),
    toned("faint", "Whoever has this address can act as you. Ctrl-C closes it."),
  ]);
  if (open) openBrowser(served.openUrl);
}

/** Where there is no browser to be had, the printed address still serves. */
function openBrowser(url: string): void {
  const program = process.env.BROWSER || (process.platform === "darwin" ? "open" : "xdg-open");
  spawn(program, [url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
