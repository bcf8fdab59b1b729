import { spawnSync } from "node:child_process";

/** Whether git knows this folder and does not ignore it. It is `findRepo`'s test, for code that cannot await. */
export function isInGit(cwd: string): boolean {
  const git = (...args: string[]) => spawnSync("git", args, { cwd, encoding: "utf8" });
  const { status, stdout } = git("rev-parse", "--show-prefix");
  return status === 0 && (stdout.trim() === "" || git("check-ignore", "-q", ".").status !== 0);
}
