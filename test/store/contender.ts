// Adds one to the file `counter`, `count` times, under the lock: contender <count> [die|hold]
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { takeLock } from "../../src/store/lock/lock.ts";
import { findWorkspace } from "../../src/store/workspace.ts";

async function main(count, ending) {
  for (let left = Number(count) - 1; left >= 0; left--) {
    const lock = await takeLock(findWorkspace(), ending === "hold" ? "run" : "command");
    const value = Number(readFileSync("counter", "utf8"));
    await sleep(1);
    writeFileSync("counter", String(value + 1));
    if (left === 0 && ending === "die") process.kill(process.pid, "SIGKILL");
    if (left === 0 && ending === "hold") await sleep(600_000);
    lock.release();
  }
}

main(...process.argv.slice(2));
