import { existsSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { packageRoot } from "../../installation.ts";
import { realPath } from "../files/folders.ts";
import { runShell, type ShellOptions, type ShellResult } from "../process/supervise.ts";
import { shellEnvironment } from "../secrets/environment.ts";
import { withheldVariables } from "./credentials.ts";
import { closeFolders, openFolders, removeFolder, type SandboxPolicy } from "./policy.ts";
import { awaitProxy, preludeOf } from "./prelude.ts";
import { type Refusal, refusalsIn } from "./refusal.ts";
import { runtimeConfig } from "./runtime-config.ts";

/** What `sandbox-main.ts` is given. */
export interface SandboxJob {
  config: ReturnType<typeof runtimeConfig>;
  script: string;
  cwd: string;
}

export interface SandboxedResult extends ShellResult {
  /** What the sandbox refused a command that then failed. */
  refused: Refusal[];
}

/** `runShell` in the sandbox. `options.env` is for the process that starts it, and `policy.env` for the line alone. */
export async function runSandboxed(
  line: string,
  given: SandboxPolicy,
  options: ShellOptions,
): Promise<SandboxedResult> {
  const result = await runOnce(line, guardingSettings(given, options.cwd), options);
  // bubblewrap does not start if a socket that it is to hide closes at that moment. The line has not run then.
  const [fault = ""] = result.kind === "failed" ? (/^bwrap: .*/.exec(result.output) ?? []) : [];
  const sockets = given.sockets.filter((path) => !fault.includes(path) || existsSync(path));
  return sockets.length < given.sockets.length ? runSandboxed(line, { ...given, sockets }, options) : result;
}

async function runOnce(line: string, policy: SandboxPolicy, options: ShellOptions): Promise<SandboxedResult> {
  openFolders(policy);
  // Beside the TMPDIR, where the line cannot write.
  const own = mkdtempSync(`${policy.tmp}-`);
  try {
    const script = `${awaitProxy()}${preludeOf(policy)}exec ${shellWords(["/bin/sh", "-c", line])}`;
    const job: SandboxJob = { config: runtimeConfig(policy), script, cwd: options.cwd };
    writeFileSync(join(own, "job.json"), JSON.stringify(job));
    const withheld = withheldVariables(shellEnvironment(), policy.passEnv);
    const env = {
      ...Object.fromEntries(withheld.map((name) => [name, undefined])),
      ...Object.fromEntries(policy.passEnv.map((name) => [name, process.env[name]])),
      ...options.env,
      TMPDIR: own,
      // A first-level bash whose input is a socket takes itself for a remote login, and runs ~/.bashrc.
      SHLVL: "2",
      // The library sets the line's TMPDIR to this.
      CLAUDE_CODE_TMPDIR: policy.tmp,
    };
    const start = shellWords(["exec", process.execPath, join(packageRoot, "dist", "sandbox.cjs")]);
    const result = await runShell(start, { ...options, cwd: own, env });
    return { ...result, refused: result.kind === "passed" ? [] : refusalsIn(result.output, policy) };
  } finally {
    removeFolder(own);
    closeFolders(policy);
  }
}

/** Makes agent CLI settings read-only: the hooks and servers that they name would run unsandboxed in the next turn. */
function guardingSettings(policy: SandboxPolicy, cwd: string): SandboxPolicy {
  const claude = join(realPath(cwd), ".claude");
  const others = [".mcp.json", ".codex", ".gemini"].map((name) => join(realPath(cwd), name)).filter(existsSync);
  return {
    ...policy,
    readOnly: [...policy.readOnly, claude, ...others],
    placeholders: existsSync(claude) ? [] : [claude],
  };
}
