// Runs one shell line in the sandbox. The library keeps global state, handles signals and protects files in the current
// folder, so it gets a process of its own, which starts in an empty folder.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SandboxManager } from "@anthropic-ai/sandbox-runtime";
import type { SandboxJob } from "./run-sandboxed.ts";

const START_ATTEMPTS = 3;

/** Named here, since the library would start npm to look for them. */
const HELPERS = {
  javaAgentJarPath: join(import.meta.dirname, "sandbox-proxy.jar"),
  // Neither is needed: ripgrep would search the empty folder, and the filter would forbid all Unix sockets.
  ripgrep: { command: "true" },
  seccomp: { argv0: "true", applyPath: "true" },
};

async function main({ config, script, cwd }: SandboxJob): Promise<number> {
  await start(config);
  const wrapped = await SandboxManager.wrapWithSandbox(script, "bash");
  const [code] = await once(spawn("/bin/sh", ["-c", wrapped], { cwd, stdio: "inherit" }), "exit");
  const refused = SandboxManager.getSandboxViolationStore().getViolations();
  if (code !== 0) for (const line of new Set(refused.map(({ line }) => line))) console.error(`sandbox: ${line}`);
  await SandboxManager.reset();
  return code ?? 1;
}

/** Retries the start: the library gives its proxy only 0.6 s to come up, which a busy machine can miss. */
async function start(config: SandboxJob["config"], attempt = 1): Promise<void> {
  try {
    await SandboxManager.initialize({ ...config, ...HELPERS });
  } catch (error) {
    if (attempt === START_ATTEMPTS) throw error;
    await SandboxManager.reset();
    await start(config, attempt + 1);
  }
}

main(JSON.parse(readFileSync("job.json", "utf8"))).then(process.exit, (error: Error) => {
  console.error(`The sandbox could not start: ${error.message}`);
  process.exit(1);
});
