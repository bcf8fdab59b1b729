import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { packageRoot } from "../../../src/installation.ts";
import { endLeftovers, runShell } from "../../../src/system/process/supervise.ts";
import { tableFromPs } from "../../../src/system/process/table.ts";
import { isAlive, put } from "../../providers/stage.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { useEnv } from "../../support/use-env.ts";

const PATIENT = { timeout: 20_000 };

/** Leaves three processes that ignore SIGINT and SIGTERM: in a session of its own, with no environment, and with both. */
function stubbornTree(cwd, { stay }) {
  put(
    join(cwd, "tree.cjs"),
    `const { spawn } = require("node:child_process");
    const stubborn = ["-c", "trap '' INT TERM; echo $$ >> pids; exec /bin/sleep 300"];
    const ways = [{ detached: true }, { env: {} }, ${stay ? "{ detached: true, env: {} }" : "{}"}];
    for (const way of ways) spawn("/bin/sh", stubborn, { stdio: "inherit", ...way })${stay ? "" : ".unref()"};`,
  );
  put(join(cwd, "pids"), "");
  const pids = () => readFileSync(join(cwd, "pids"), "utf8").split("\n").filter(Boolean);
  return {
    line: `"${process.execPath}" tree.cjs; while [ $(wc -l < pids) -lt 3 ]; do sleep 0.05; done`,
    grown: () => expect.poll(pids, PATIENT).toHaveLength(3),
    alive: () => pids().filter(isAlive),
  };
}

/** Another process that calls `runShell`, as rounds would. */
function supervisor(cwd, line, timeoutMs) {
  const call = `runShell(${JSON.stringify(line)}, ${JSON.stringify({ cwd, timeoutMs })})`;
  const contents = `import { runShell } from "./src/system/process/supervise.ts"; ${call}.then((result) => console.log(result.kind));`;
  const outfile = join(cwd, "supervisor.cjs");
  const define = { "import.meta.dirname": JSON.stringify(join(packageRoot, "dist")) };
  buildSync({ stdin: { contents, resolveDir: packageRoot }, bundle: true, platform: "node", outfile, define });
  return started(process.execPath, [outfile]);
}

function started(file, args, env = {}) {
  const child = spawn(file, args, { env: { PATH: process.env.PATH, ...env } });
  onTestFinished(() => child.kill("SIGKILL"));
  return child;
}

test("the exit code decides, and the output is a masked tail", async () => {
  const cwd = scratchFolder("rounds-providers-");
  useEnv({
    PATH: process.env.PATH,
    ANTHROPIC_API_KEY: "key-123456",
    DB_PASSWORD: "hunter2-hunter2",
    ROUNDS_AGENT: "bob",
  });
  const run = (line, more) => runShell(line, { cwd, timeoutMs: 20_000, ...more });

  expect(
    await run('cat; echo "[$ANTHROPIC_API_KEY$ROUNDS_AGENT] $DB_PASSWORD $A"', { input: "in ", env: { A: "é" } }),
  ).toEqual({
    kind: "passed",
    output: "in [] [redacted] é",
  });
  const long = await run("seq 200000 >&2; exit 3", { input: "unread".repeat(100_000) });
  expect(long).toEqual({ kind: "failed", output: expect.stringMatching(/^….{7993}\n200000$/s) });
  expect(await run("true", { cwd: join(cwd, "gone") })).toEqual({
    kind: "failed",
    output: expect.stringContaining("gone"),
  });
  expect((await run("sleep 300", { timeoutMs: 100 })).kind).toBe("timed-out");
});

test("an abort ends the whole tree", async () => {
  const cwd = scratchFolder("rounds-providers-");
  const tree = stubbornTree(cwd, { stay: true });
  const stop = new AbortController();
  const running = runShell(tree.line, { cwd, timeoutMs: 60_000, signal: stop.signal });
  await tree.grown();
  stop.abort();
  expect((await running).kind).toBe("interrupted");
  expect(tree.alive()).toEqual([]);
});

test("a normal exit leaves nothing behind", async () => {
  const cwd = scratchFolder("rounds-providers-");
  const tree = stubbornTree(cwd, { stay: false });
  expect((await runShell(tree.line, { cwd, timeoutMs: 60_000 })).kind).toBe("passed");
  expect(tree.alive()).toEqual([]);
});

test("the tree does not outlive a supervisor that is killed", async () => {
  const cwd = scratchFolder("rounds-providers-");
  const tree = stubbornTree(cwd, { stay: true });
  const child = supervisor(cwd, tree.line, 60_000);
  await tree.grown();
  child.kill("SIGKILL");
  await expect.poll(tree.alive, PATIENT).toEqual([]);
});

test("time for which the supervisor was suspended does not count", async () => {
  const cwd = scratchFolder("rounds-providers-");
  const pids = put(join(cwd, "pids"), "");
  const child = supervisor(cwd, "echo $$ > pids; while [ -f pids ]; do sleep 0.02; done", 2000);
  await expect.poll(() => readFileSync(pids, "utf8"), PATIENT).not.toBe("");
  child.kill("SIGSTOP");
  await sleep(2200);
  child.kill("SIGCONT");
  await sleep(50);
  started("rm", [pids]);
  expect(String(await once(child.stdout, "data"))).toBe("passed\n");
});

test("leftovers are known by their environment alone", async () => {
  const marker = crypto.randomUUID();
  const entry = `ROUNDS_TURN_MARK=${marker}`;
  const ours = started("sleep", ["300"], { ROUNDS_TURN_MARK: marker });
  const strangers = [
    started("sleep", ["300"], { ROUNDS_TURN_MARK: `${marker}0` }),
    started("sleep", ["300"], { NOT_ROUNDS_TURN_MARK: marker }),
    started("sh", ["-c", "read line", entry]),
  ];

  // This is how macOS is asked; Linux spells the option another way.
  const marked = tableFromPs(entry, process.platform === "linux" ? "e" : "-E").filter((row) => row.marked);
  expect(marked).toEqual([expect.objectContaining({ pid: ours.pid, parent: process.pid })]);

  await endLeftovers(marker);
  expect([ours, ...strangers].map((child) => isAlive(child.pid))).toEqual([false, true, true, true]);
});
