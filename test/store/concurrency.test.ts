import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { liveRun, tryLock } from "../../src/store/lock/lock.ts";
import { openWorkspace } from "../../src/store/workspace.ts";
import { bundled } from "../support/bundled.ts";
import { project, until } from "../support/project.ts";
import { STRIDE } from "../support/sweep.ts";

const range = (count) => [...Array(count).keys()];
const program = (p, name) => bundled(join(import.meta.dirname, name), p.folder);

test("processes that send 50 messages each while two bots fold make one task of each", {
  timeout: 300_000,
}, async () => {
  const senders = range(20 / STRIDE);
  const p = await project();
  const sender = await program(p, "sender.ts");
  let sending = true;
  const bots = range(2).map(async () => {
    while (sending) await p.ok("bot");
  });
  const sent = await Promise.all(senders.map((n) => p.exec(process.execPath, [sender, String(n), "50"])));
  sending = false;
  await Promise.all(bots);
  await p.ok("bot");

  expect(sent.map(({ exitCode, all }) => [exitCode, all])).toEqual(senders.map(() => [0, ""]));
  const tasks = await p.tasks();
  expect(tasks.map(({ id }) => Number(id.slice(2)))).toEqual(range(senders.length * 50).map((n) => n + 1));
  expect(tasks.map(({ title }) => title).sort()).toEqual(
    senders.flatMap((a) => range(50).map((b) => `${a}/${b}`)).sort(),
  );
  const receipts = p.messages().filter(({ from }) => from === "bot");
  expect(receipts.flatMap(({ body }) => body.match(/T-\d+(?= created)/g))).toEqual(tasks.map(({ id }) => id));
  await p.ok("verify");
});

test("commands that add a task at the same time are each told their own id", async () => {
  const p = await project();
  const added = await Promise.all(range(10).map((n) => p.start(["task", "add", `Task ${n}`, "--json"])));
  const titles = new Map((await p.tasks()).map(({ id, title }) => [id, title]));
  expect(added.map(({ stdout }) => titles.get(JSON.parse(stdout).id))).toEqual(range(10).map((n) => `Task ${n}`));
});

test("the lock admits one process at a time, though half of them die holding it", async () => {
  const p = await project({ files: { counter: "0" } });
  const contender = await program(p, "contender.ts");
  await Promise.all(range(10).map((n) => p.exec(process.execPath, [contender, "20", n % 2 ? "die" : "end"])));
  expect(p.read("counter")).toBe("200");
  await p.ok("bot");
  expect(readdirSync(join(p.workspace, ".local/lock")).filter((name) => !name.startsWith("."))).toHaveLength(1);
});

test("a run's lock turns commands away, and is free as soon as the run is killed", async () => {
  const p = await project({ files: { counter: "0" } });
  const run = p.exec(process.execPath, [await program(p, "contender.ts"), "1", "hold"]);
  await until(() => liveRun(openWorkspace(p.workspace)));
  expect(await p.ok("bot")).toContain(`A run is live (process ${run.pid})`);
  run.kill("SIGKILL");
  await run;
  expect(await p.ok("bot")).toBe("No new messages.");
});

test.each([
  ["900", ""],
  ["900", "{}"],
  ["900", JSON.stringify({ pid: process.pid, started: "another time", kind: "run" })],
  ["1e21", ""],
  ["900/a folder", ""],
])("a stray file in the lock's folder (%s: %s) does not hold it", async (name, text) => {
  const p = await project();
  p.write(`system-agents/.local/lock/${name}`, text);
  for (const _ of range(3)) tryLock(openWorkspace(p.workspace), "command").release();
  expect(liveRun(openWorkspace(p.workspace))).toBeUndefined();
});
