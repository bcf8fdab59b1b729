import { spawnSync } from "node:child_process";
import { join } from "node:path";

export interface Place {
  path: string;
  env: Record<string, string>;
}

export interface Timed {
  /** The median, from the start of the process to its end. */
  ms: number;
  /** The median of the `node -e 0` that ran between them. */
  nodeMs: number;
  ratio: number;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? Number.NaN) + (sorted[sorted.length >> 1] ?? Number.NaN)) / 2;
}

/** Runs a process to its end, which must be a success. */
export function runOnce(place: Place, [file = "", ...args]: string[]): { ms: number; stdout: string; stderr: string } {
  const start = performance.now();
  const result = spawnSync(file, args, { cwd: place.path, env: place.env, maxBuffer: 2 ** 30 });
  const ms = performance.now() - start;
  if (result.status !== 0) throw new Error(`${file} ${args.join(" ")} failed: ${result.error ?? result.stderr}`);
  return { ms, stdout: String(result.stdout), stderr: String(result.stderr) };
}

/** Times a command in turn with `node -e 0`, so both meet the same load. `before` is not timed, nor is the first run. */
export function timeProcess(place: Place, command: string[], runs: number, before?: () => void): Timed {
  const own: number[] = [];
  const bare: number[] = [];
  for (let n = 0; n <= runs; n++) {
    before?.();
    bare.push(runOnce(place, [process.execPath, "-e", "0"]).ms);
    own.push(runOnce(place, command).ms);
  }
  const [ms, nodeMs] = [median(own.slice(1)), median(bare.slice(1))];
  return { ms, nodeMs, ratio: ms / nodeMs };
}

/** The most memory that a Node program held, in MB. */
export function peakMemory(place: Place, [node = "", ...args]: string[]): number {
  const { stderr } = runOnce(place, [node, "--require", join(import.meta.dirname, "peak-memory.cjs"), ...args]);
  return Number(/peak-kb (\d+)\n$/.exec(stderr)?.[1]) / 1024;
}
