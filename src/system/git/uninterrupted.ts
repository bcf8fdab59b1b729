import { existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../../core/protocol/failure.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { readOrEmpty, replaceFile } from "../files/files.ts";
import { isRunning } from "../process/identity.ts";
import { type Repo, resolveRef } from "./repo.ts";
import { gitArguments, run } from "./run.ts";

/** How long to wait for the index lock, which an editor's `git status` holds briefly. */
const LOCK_TIMEOUT_MS = 1500;
const FINISH_TIMEOUT_MS = 10 * 60_000;

/** One git command as a line of a script. `input` is read from a file, so it does not depend on this process. */
export interface Step {
  args: string[];
  input?: string;
  /** Runs if this step fails. */
  rollBack?: string[];
}

const folderOf = (repo: Repo): string => join(repo.gitDir, "rounds", "landing");

/**
 * Changes the user's checkout, whose HEAD is `from`, in a process of its own that shares no terminal or pipe with this
 * one. It therefore runs to its end even if `rounds` is killed. Returns git's output if a step failed.
 */
export async function runUninterrupted(repo: Repo, from: string, steps: Step[], env = {}): Promise<string | undefined> {
  const folder = folderOf(repo);
  mkdirSync(folder, { recursive: true });
  const file = (name: string): string => shellWords([join(folder, name)]);
  const command = (args: string[]): string => shellWords(["git", ...gitArguments(args)]);
  const lines = steps.map(({ args, input = "", rollBack }, n) => {
    replaceFile(join(folder, `input-${n}`), input);
    const line = `${command(args)} <${file(`input-${n}`)}`;
    if (rollBack) return `${line} || { ${command(rollBack)}; exit 1; }`;
    return n === steps.length - 1 ? `exec ${line}` : `${line} || exit`;
  });
  const script = [`exec >${file("output")} 2>&1`, `echo $$ ${from} >${file("process")}`, ...lines].join("\n");
  const { code } = await run("/bin/sh", repo.top, ["-c", script], { env });
  const output = readOrEmpty(join(folder, "output")).trim();
  // Keep the record, which lets the next landing remove the lock that a killed git has left.
  if (code === null || code > 128) throw new Failure("Git was killed in the middle of it. To complete it, land again.");
  rmSync(folder, { recursive: true, force: true });
  return code === 0 ? undefined : output || `git ended with ${code}.`;
}

/** Waits for a landing whose `rounds` was killed, and for any other git. Throws if the index stays locked. */
export async function awaitCheckout(repo: Repo): Promise<void> {
  const record = join(folderOf(repo), "process");
  const [pid, from] = readOrEmpty(record).trim().split(" ");
  const began = statSync(record, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const isRecent = (time: number): boolean => time >= began && time < began + FINISH_TIMEOUT_MS;
  while (pid && isRecent(Date.now()) && isRunning(Number(pid))) await sleep(25);

  const lock = join(repo.gitDir, "index.lock");
  for (let waited = 0; existsSync(lock) && waited < LOCK_TIMEOUT_MS; waited += 25) await sleep(25);
  const lockedAt = statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
  if (lockedAt !== undefined) {
    if (!isRecent(lockedAt) || (await resolveRef(repo, "HEAD")) !== from)
      throw new Failure(
        `${lock}: another git command is using this checkout. Let it finish, or delete this file if none is.`,
      );
    rmSync(lock, { force: true });
  }
  rmSync(record, { force: true });
}
