import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { readOrEmpty } from "../files/files.ts";

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  /** Its environment holds the entry that was asked for. */
  marked: boolean;
}

export const hasProc = process.platform === "linux";

/** The living processes, less those in `skip`. `entry` is `NAME=value`. */
export function processTable(entry: string, skip?: Set<string>): ProcessRow[] {
  if (!hasProc) return tableFromPs(entry, "-E");
  return [...listPids()].flatMap((pid) => (skip?.has(pid) ? [] : rowFromProc(pid, entry)));
}

/** Empty where listing them is no cheaper than reading the whole table. */
export function listPids(): Set<string> {
  return new Set(hasProc ? readdirSync("/proc").filter((name) => /^\d/.test(name)) : []);
}

/** `withEnvironment` is the option that makes this system's `ps` print the environment after the arguments. */
export function tableFromPs(entry: string, withEnvironment: string): ProcessRow[] {
  const rows = ps(withEnvironment);
  const holds = (text: string) => `${text} `.includes(` ${entry} `);
  // An unrelated process may have the entry in its arguments, so only the environment after them counts.
  const plain = rows.some((row) => holds(row.command)) ? ps() : [];
  const argumentsOf = new Map(plain.map((row) => [row.pid, row.command]));
  return rows.map(({ command, ...row }) => ({
    ...row,
    marked: holds(command.slice(argumentsOf.get(row.pid)?.length ?? command.length)),
  }));
}

function ps(...options: string[]) {
  const args = [...options, "-A", "-ww", "-o", "pid=,ppid=,pgid=,stat=,command="];
  const output = execFileSync("/bin/ps", args, { encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY });
  return [...output.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.*)$/gm)].map((match) => ({
    pid: Number(match[1]),
    parent: Number(match[2]),
    group: Number(match[3]),
    command: match[4] ?? "",
  }));
}

function rowFromProc(pid: string, entry: string): ProcessRow[] {
  const stat = readProc(pid, "stat");
  const [state, parent, group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (!state || state === "Z") return [];
  const marked = `\0${readProc(pid, "environ")}`.includes(`\0${entry}\0`);
  return [{ pid: Number(pid), parent: Number(parent), group: Number(group), marked }];
}

/** Empty for a process that has just gone, or is another user's. */
const readProc = (pid: string, file: string): string => readOrEmpty(`/proc/${pid}/${file}`);
