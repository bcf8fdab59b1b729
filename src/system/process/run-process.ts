import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Writable } from "node:stream";
import { awakeTimer } from "./awake-timer.ts";
import { trackMembers } from "./members.ts";
import { hasProc, listPids } from "./table.ts";
import { endTree, type Tree } from "./tree.ts";
import { unwatch, watch } from "./watchdog.ts";

export interface ProcessOptions {
  file: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
  /** Is given standard input after `input` is written, and has to end it. */
  keepInput?(stdin: Writable): void;
  timeoutMs: number;
  silenceMs?: number;
  signal?: AbortSignal;
  /**
   * `tool` is a short-lived program that the bot chose, such as git. It runs to completion even if `rounds` is killed,
   * so that no checkout is left half done, and its descendants are not tracked. `prompting` is a tool that keeps the
   * terminal.
   */
  kind?: "supervised" | "tool" | "prompting";
  onOutput(text: string, stream: "stdout" | "stderr"): void;
}

export type Ending =
  | { kind: "exit"; code: number | null; signal: NodeJS.Signals | null }
  | { kind: "not-started"; error: NodeJS.ErrnoException }
  | { kind: "timed-out" }
  | { kind: "silent" }
  | { kind: "interrupted" };

/** Pids are not reused this quickly, so a short-lived process's tree cannot include a pid that existed before it. */
const PIDS_STAY_MS = 1000;
/** A process that escaped the tree may hold the pipes open for ever. */
const DRAIN_MS = 1000;

/** Runs a process to its end. When this returns, nothing that a supervised one started is left. */
export async function runProcess(options: ProcessOptions): Promise<Ending> {
  const { file, args, cwd, kind = "supervised" } = options;
  if (options.signal?.aborted) return { kind: "interrupted" };
  // The mark is in the name, so that the processes of a nested rounds keep the outer mark too.
  const name = `ROUNDS_TREE_${process.pid}_${Math.random().toString(36).slice(2)}`;
  const tree: Tree = { mark: `${name}=1` };
  const supervised = kind === "supervised";
  const strangers = supervised ? listPids() : undefined;
  const startedAt = performance.now();
  let stopTracking: (() => void) | undefined;
  if (supervised) watch(tree);
  try {
    let child: ChildProcess;
    try {
      // Each pipe makes a start slower, and git is started often.
      const stdin = kind === "tool" && options.input === undefined ? "ignore" : "pipe";
      // Run it in a new session, where it has no terminal to prompt on and gets no Ctrl-C.
      child = spawn(file, args, {
        cwd,
        env: { ...options.env, [name]: "1" },
        detached: kind !== "prompting",
        stdio: [stdin, "pipe", "pipe"],
      });
      if (child.pid === undefined) await once(child, "spawn");
    } catch (error) {
      return { kind: "not-started", error: error as NodeJS.ErrnoException };
    }
    tree.leader = child.pid;
    if (supervised) watch(tree);
    if (supervised && !hasProc) stopTracking = trackMembers(tree, options.env.ROUNDS_TURN_MARK);
    const closed = new Promise((resolve) => child.once("close", resolve));
    const ending = await waitForEnding(child, options);
    if (ending.kind !== "exit" && kind === "prompting") child.kill();
    if (ending.kind !== "exit" || supervised)
      await endTree(performance.now() - startedAt < PIDS_STAY_MS ? { ...tree, strangers } : tree);
    await drain(child, closed);
    return ending;
  } finally {
    stopTracking?.();
    if (supervised) unwatch(tree);
  }
}

async function drain(child: ChildProcess, closed: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  // Timers fire before I/O, so allow one more event loop iteration to read pending output.
  const overdue = new Promise((resolve) => (timer = setTimeout(() => setImmediate(resolve), DRAIN_MS)));
  await Promise.race([closed, overdue]);
  clearTimeout(timer);
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
}

function waitForEnding(child: ChildProcess, options: ProcessOptions): Promise<Ending> {
  return new Promise((resolve) => {
    const end = (ending: Ending) => {
      timeout.cancel();
      silence?.cancel();
      options.signal?.removeEventListener("abort", interrupt);
      resolve(ending);
    };
    const interrupt = () => end({ kind: "interrupted" });
    const timeout = awakeTimer(options.timeoutMs, () => end({ kind: "timed-out" }));
    const silence = options.silenceMs ? awakeTimer(options.silenceMs, () => end({ kind: "silent" })) : undefined;
    options.signal?.addEventListener("abort", interrupt);
    child.once("exit", (code, signal) => end({ kind: "exit", code, signal }));
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream]?.setEncoding("utf8").on("data", (text: string) => {
        silence?.restart();
        options.onOutput(text, stream);
      });
    }
    // Ignore write errors, as a process may exit without reading its input.
    child.stdin?.on("error", () => {});
    if (options.input) child.stdin?.write(options.input);
    if (options.keepInput && child.stdin) options.keepInput(child.stdin);
    else child.stdin?.end();
  });
}
