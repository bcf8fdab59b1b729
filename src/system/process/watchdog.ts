import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { join } from "node:path";
import { packageRoot } from "../../installation.ts";
import type { Tree } from "./tree.ts";

/**
 * An idle shell costs almost nothing. Each input line lists all live trees. Node starts only if the pipe closes while
 * some are listed.
 */
const WAIT = 'while read -r line; do live=$line; done; [ -z "$live" ] || exec "$@" $live';

// A process has one watchdog, which has to know the trees of all its runs and jobs.
const live = new Map<string, Tree>();
let pipe: Socket | undefined;

/**
 * Registers the tree with the watchdog, which kills it if this process dies. A later call for the same mark replaces
 * the earlier.
 */
export function watch(tree: Tree): void {
  live.set(tree.mark, tree);
  report();
}

export function unwatch(tree: Tree): void {
  live.delete(tree.mark);
  report();
}

function report(): void {
  pipe ??= startWatchdog();
  pipe?.write(`${[...live.values()].map((tree) => `${tree.mark}:${tree.leader ?? ""}`).join(" ")}\n`);
}

function startWatchdog(): Socket | undefined {
  const args = ["-c", WAIT, "rounds-watchdog", process.execPath, join(packageRoot, "dist", "watchdog.cjs")];
  const child = spawn("/bin/sh", args, { cwd: "/", env: {}, detached: true, stdio: ["pipe", "ignore", "ignore"] });
  const forget = () => {
    pipe = undefined;
  };
  child.on("error", forget).on("exit", forget).unref();
  return (child.stdin as Socket | undefined)?.on("error", forget).unref();
}
