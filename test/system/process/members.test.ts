import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { identityOf } from "../../../src/system/process/identity.ts";
import { notedMembers, trackMembers } from "../../../src/system/process/members.ts";
import { endLeftovers } from "../../../src/system/process/supervise.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { useEnv } from "../../support/use-env.ts";

/** With no environment and a session of its own, a shell is to Linux what any shell is to macOS. */
const AGENT = `const shell = require("node:child_process").spawn("/bin/sh", ["-c", "/bin/sleep 60"], { detached: true, env: {}, stdio: "ignore" });
console.log(shell.pid); setInterval(() => {}, 1000);`;

test("after a crash, an orphan whose environment cannot be seen is still found", async () => {
  useEnv({ XDG_STATE_HOME: scratchFolder() });
  const agent = spawn(process.execPath, ["-e", AGENT], { detached: true });
  const orphan = Number((await once(agent.stdout, "data"))[0]);
  onTestFinished(trackMembers({ mark: "UNSEEN=1", leader: agent.pid }, "a-turn", 20));
  await expect.poll(() => notedMembers("a-turn").map(({ pid }) => pid), { timeout: 10_000 }).toContain(orphan);
  agent.kill("SIGKILL");
  await once(agent, "exit");
  await endLeftovers("a-turn");
  expect([identityOf(orphan), notedMembers("a-turn")]).toEqual([undefined, []]);
});
