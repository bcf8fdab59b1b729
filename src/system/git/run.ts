import { existsSync } from "node:fs";
import { Failure } from "../../core/protocol/failure.ts";
import { runProcess } from "../process/run-process.ts";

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

export class GitFailed extends Failure {}

/** Whether git or the file system refused something, as opposed to a bug or a stop. */
export const isRefusal = (error: unknown): error is Error =>
  error instanceof GitFailed || (error instanceof Error && "syscall" in error);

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
  const said = plainWords(outputOf(ran));
  const command = args.find((arg, n) => arg !== "-c" && args[n - 1] !== "-c");
  const cause = /bad object|missing object|not a valid object|unable to read|not a tree object/i.test(said)
    ? "\nThe repository lacks something that it had, as after git gc --prune=now. If it happens again, see: git fsck"
    : "";
  return new GitFailed(`${cwd}: git ${command} failed.\n${said}${cause}`);
}

/** Git's output without its hints and prefixes. */
export const plainWords = (output: string): string =>
  output
    .replace(/^hint:.*\n?/gm, "")
    .replace(/^(fatal|error): /gm, "")
    .trim();

export function outputOf(ran: Ran): string {
  return `${ran.stdout}${ran.stderr}`.trim();
}

/** The items of a list that git wrote with `-z`. */
export function items(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

/** Runs git or another tool of the user's, and collects its output. */
export async function run(program: string, cwd: string, args: string[], options: RunOptions = {}): Promise<Ran> {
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
  const output = { stdout: "", stderr: "" };
  const onOutput = (text: string, stream: keyof typeof output): void => {
    output[stream] += text;
  };
  const kind = mayPrompt ? "prompting" : "tool";
  const ending = await runProcess({ file: program, args, cwd, env, input, timeoutMs, kind, onOutput });
  if (ending.kind === "exit") return { code: ending.code, ...output };
  if (ending.kind !== "not-started")
    return {
      ...output,
      code: null,
      stderr: `${output.stderr}\nStopped after ${timeoutMs / 1000} s without finishing.`,
    };
  if (ending.error.code !== "ENOENT") throw ending.error;
  if (!existsSync(cwd)) throw new Failure(`${cwd}: this folder is gone.`);
  throw new NotInstalled(`${program} is not on the PATH. Install it and try again.`);
}
