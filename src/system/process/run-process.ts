import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { awakeTimer } from "./awake-timer.ts";
import { listPids } from "./table.ts";
import { endTree, type Tree } from "./tree.ts";
import { unwatch, watch } from "./watchdog.ts";

export interface ProcessOptions {
  file: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
  timeoutMs: number;
  silenceMs?: number;
  signal?: AbortSignal;
  onOutput(text: string, stream: "stdout" | "stderr"): void;
}

export type Ending =
  | { kind: "exit"; code: number | null; signal: NodeJS.Signals | null }
  | { kind: "not-started"; error: NodeJS.ErrnoException }
  | { kind: "timed-out" }
  | { kind: "silent" }
  | { kind: "interrupted" };

/** No process id comes round again this soon, so a short process's tree holds none of those that were there before it. */
const PIDS_STAY_MS = 1000;
/** A process that escaped the tree may hold the pipes open for ever. */
const DRAIN_MS = 1000;

/** Runs a process to its end. When this returns, nothing that it started is left. */
export async function runProcess(options: ProcessOptions): Promise<Ending> {
  if (options.signal?.aborted) return { kind: "interrupted" };
  // The mark is in the name, so that the processes of a nested rounds keep the outer mark too.
  const name = `ROUNDS_TREE_${randomUUID().replaceAll("-", "")}`;
  const tree: Tree = { mark: `${name}=1` };
  const strangers = listPids();
  const startedAt = performance.now();
  watch(tree);
  let child: ChildProcessWithoutNullStreams;
  try {
    child = spawn(options.file, options.args, {
      cwd: options.cwd,
      env: { ...options.env, [name]: "1" },
      detached: true,
    });
    if (child.pid === undefined) await once(child, "spawn");
  } catch (error) {
    unwatch(tree);
    return { kind: "not-started", error: error as NodeJS.ErrnoException };
  }
  tree.leader = child.pid;
  watch(tree);
  const closed = new Promise((resolve) => child.once("close", resolve));
  const ending = await waitForEnding(child, options);
  await endTree(performance.now() - startedAt < PIDS_STAY_MS ? { ...tree, strangers } : tree);
  unwatch(tree);
  let drain: NodeJS.Timeout | undefined;
  await Promise.race([closed, new Promise((resolve) => (drain = setTimeout(resolve, DRAIN_MS)))]);
  clearTimeout(drain);
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  return ending;
}

function waitForEnding(child: ChildProcessWithoutNullStreams, options: ProcessOptions): Promise<Ending> {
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
      child[stream].setEncoding("utf8").on("data", (text: string) => {
        silence?.restart();
        options.onOutput(text, stream);
      });
    }
    // A process is free to leave its input unread.
    child.stdin.on("error", () => {}).end(options.input);
  });
}
