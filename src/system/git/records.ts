import { existsSync, readFileSync } from "node:fs";

/** Unlike `readJson`, it throws for a damaged file: a worktree without a record would be taken for one with no work. */
export function readRecord<T>(file: string): T | undefined {
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}
