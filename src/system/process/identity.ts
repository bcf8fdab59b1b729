import { execFileSync } from "node:child_process";
import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { ifPossible, readOrEmpty } from "../files/files.ts";

/** A process id is reused, but never together with its start time. */
export interface ProcessIdentity {
  pid: number;
  started: string;
  /** The machine and process namespace that the id belongs to. */
  namespace?: string;
}

let own: Required<ProcessIdentity> | undefined;

export function ownIdentity(): ProcessIdentity {
  own ??= { pid: process.pid, started: describe(process.pid)?.started ?? "", namespace: namespaceHere() };
  return own;
}

export const isSameProcess = (a: ProcessIdentity | undefined, b: ProcessIdentity): boolean =>
  a?.pid === b.pid && a.started === b.started && a.namespace === b.namespace;

/** Whether this process can look that one up by its id. */
export const isVisible = ({ namespace }: ProcessIdentity): boolean => !namespace || namespace === namespaceHere();

/**
 * macOS has no namespaces, so use the host name. That changes with the network, and a live run then falls back on its
 * lease.
 */
const namespaceHere = (): string =>
  process.platform === "linux"
    ? `${readOrEmpty("/proc/sys/kernel/random/boot_id").trim()} ${ifPossible(() => readlinkSync("/proc/self/ns/pid"))}`
    : hostname();

export const isAlive = ({ pid, started }: ProcessIdentity): boolean => describe(pid)?.started === started;

export const isRunning = (pid: number): boolean => describe(pid) !== undefined;

/** Undefined if no process has this id. */
export function identityOf(pid: number): ProcessIdentity | undefined {
  const found = describe(pid);
  return found && { pid, started: found.started };
}

export function descendsFrom(ancestor: number): boolean {
  for (let pid: number | undefined = process.ppid; pid && pid > 1; pid = describe(pid)?.parent) {
    if (pid === ancestor) return true;
  }
  return false;
}

function describe(pid: number): { parent: number; started: string } | undefined {
  try {
    const [state, parent, ...rest] = process.platform === "linux" ? fromProc(pid) : fromPs(pid);
    return state?.startsWith("Z") ? undefined : { parent: Number(parent), started: rest.join(" ") };
  } catch {
    return undefined;
  }
}

function fromProc(pid: number): (string | undefined)[] {
  const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return [fields[0], fields[1], fields[19]];
}

function fromPs(pid: number): string[] {
  const env = { ...process.env, LC_ALL: "C", TZ: "UTC" };
  return execFileSync("ps", ["-o", "state=,ppid=,lstart=", "-p", String(pid)], { encoding: "utf8", env })
    .trim()
    .split(/\s+/);
}
