import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { join } from "node:path";
import { packageRoot } from "../../installation.ts";
import type { Tree } from "./tree.ts";

/** A shell waits at almost no cost. Each line names all live trees; Node starts only if the pipe closes on some. */
const WAIT = 'while read -r line; do live=$line; done; [ -z "$live" ] || exec "$@" $live';

const live = new Map<string, Tree>();
let pipe: Socket | undefined;

/** Has the tree ended even if this process is killed. A later call for the same mark replaces the earlier. */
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
