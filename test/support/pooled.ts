// More ways to run a project's commands in the pool, where `start` would cost a new process.
import { runInPool } from "./command-pool.ts";

/** Like `p.rounds`, in another folder or with more variables. */
export const roundsWith = (p, { cwd = p.path, env }, ...args) => runInPool(args, { cwd, env: { ...p.env, ...env } });

/** Starts `rounds run --watch`, and gives the function that stops it and gives its result. */
export function watchingRun(p, ...args) {
  const running = p.rounds("run", ...args, "--watch");
  return async () => {
    await p.ok("stop");
    return running;
  };
}
