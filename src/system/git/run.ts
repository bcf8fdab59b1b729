import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { Failure } from "../../core/protocol/failure.ts";
import { ifPossible } from "../files/files.ts";

export interface RunOptions {
  input?: string;
  /** A variable without a value is taken out. */
  env?: NodeJS.ProcessEnv;
  timeoutMs?: number;
  /** It shares the terminal, so that it can ask for the passphrase of a signing key. */
  mayPrompt?: boolean;
}

export interface GitOptions extends RunOptions {
  hooks?: boolean;
}

export interface Ran {
  /** Null when the program was stopped. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export class NotInstalled extends Failure {}

const TIMEOUT_MS = 10 * 60_000;

const SETTINGS = [
  "commit.gpgSign=false",
  "push.gpgSign=false",
  "log.showSignature=false",
  "merge.verifySignatures=false",
  "merge.autoStash=false",
  "merge.directoryRenames=false",
  "rerere.enabled=false",
  "submodule.recurse=false",
  "maintenance.auto=false",
  "core.quotePath=false",
  "core.safecrlf=false",
  "core.splitIndex=false",
  "diff.relative=false",
  "color.ui=false",
].flatMap((setting) => ["-c", setting]);

/** Set when `rounds` is started from a hook or an alias; they would point git at another repository or index. */
const INHERITED =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE|\w+_PATHSPECS|(AUTHOR|COMMITTER)_DATE)$/;

/** Git's output, less the final newline. */
export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  const ran = await tryGit(cwd, args, options);
  if (ran.code !== 0) throw gitFailure(cwd, args, ran);
  return ran.stdout.replace(/\n$/, "");
}

export function tryGit(cwd: string, args: string[], options: GitOptions = {}): Promise<Ran> {
  return run("git", cwd, gitArguments(args, options), options);
}

/** A git command with the settings that make it behave alike for every user. */
export function gitArguments(args: string[], { hooks }: GitOptions = {}): string[] {
  return [...SETTINGS, ...(hooks ? [] : ["-c", "core.hooksPath=/dev/null"]), ...args];
}

export function gitFailure(cwd: string, args: string[], ran: Ran): Failure {
  return new Failure(`${cwd}: git ${args[0]} failed.\n${outputOf(ran)}`);
}

export function outputOf(ran: Ran): string {
  return `${ran.stdout}${ran.stderr}`.trim();
}

/** The items of a list that git wrote with `-z`. */
export function items(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

export function run(program: string, cwd: string, args: string[], options: RunOptions = {}): Promise<Ran> {
  const { input, timeoutMs = TIMEOUT_MS, mayPrompt } = options;
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name))),
    GIT_TERMINAL_PROMPT: "0",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_EDITOR: "true",
    GCM_INTERACTIVE: "never",
    ...(!mayPrompt && { SSH_ASKPASS_REQUIRE: "never" }),
    LANGUAGE: "en",
    ...options.env,
  };
  return new Promise((resolve, reject) => {
    // A session of its own has no terminal to prompt on, and Ctrl-C cannot cut a checkout in half.
    const child = spawn(program, args, { cwd, env, detached: !mayPrompt });
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        output[stream] += text;
      });
    }
    const stopReading = () => {
      child.stdout.destroy();
      child.stderr.destroy();
    };
    let timedOut = false;
    let timer = setTimeout(() => {
      timedOut = true;
      output.stderr += `\nStopped after ${timeoutMs / 1000} s without finishing.`;
      // Git removes its lock files on SIGTERM.
      if (mayPrompt) child.kill();
      else signalGroup(child.pid, "SIGTERM");
    }, timeoutMs);
    child.on("exit", () => {
      clearTimeout(timer);
      // A process that a hook left behind would hold the pipes open.
      timer = setTimeout(() => setImmediate(stopReading), 2000);
    });
    child.on("close", (code) => {
      clearTimeout(timer);
      if (timedOut) signalGroup(child.pid, "SIGKILL");
      resolve({ code, ...output });
    });
    child.on("error", (error: NodeJS.ErrnoException) => {
      clearTimeout(timer);
      if (error.code !== "ENOENT") reject(error);
      else if (!existsSync(cwd)) reject(new Failure(`${cwd}: this folder is gone.`));
      else reject(new NotInstalled(`${program} is not on the PATH. Install it and try again.`));
    });
    // The exit code tells why a program stopped reading.
    child.stdin.on("error", () => {}).end(input);
  });
}

function signalGroup(pid: number | undefined, signal: NodeJS.Signals): void {
  // The whole group may have ended already.
  if (pid) ifPossible(() => process.kill(-pid, signal));
}
