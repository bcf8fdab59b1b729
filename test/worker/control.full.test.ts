import { renameSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { REPORT, script, until } from "../support/project.ts";
import { endTurn, hang, scriptedModel, shell } from "../support/scripted-model.ts";
import { awaitSign, farm, sign } from "./farm.ts";

const aliceIn = async (f) => (await f.json("status")).agents.find(({ name }) => name === "alice");
const SLOW = `echo half > work; echo digging; ${sign("begun")}; ${awaitSign("go")}; ${REPORT}`;

async function oneTask(agent = script(SLOW), more = {}) {
  const f = await farm({ agents: { alice: agent }, ...more });
  await f.add("Dig", "alice");
  return f;
}

test("status and the log follow a turn on its worker, and stop keeps its work", async () => {
  const f = await oneTask();
  await f.worker("one");
  const run = f.startRun();
  await until(async () => (await aliceIn(f)).reason === "on one: digging");
  expect(await aliceIn(f)).toMatchObject({ state: "active", worker: "one", task: "T-001" });
  await until(async () => /^digging$/m.test(await f.ok("log", "alice")));
  await f.ok("stop");
  expect((await run.child).exitCode).toBe(130);
  expect(f.ends()).toMatchObject([
    { worker: "one", outcome: { kind: "interrupted" }, cutOff: { why: "the user stopped the run" } },
  ]);
  expect(await f.git("show", "rounds/task/T-001:work")).toBe("half");
});

test("cancelling a task stops its turn on the worker", async () => {
  const f = await oneTask();
  const one = await f.worker("one");
  const run = f.startRun();
  await f.signed("begun");
  await f.ok("cancel", "T-001");
  await one.says("was interrupted");
  expect((await run.child).exitCode).toBe(0);
});

test("the user's words interrupt a turn on its worker", async () => {
  const model = await scriptedModel(({ prompt, step }) =>
    prompt.includes("use tabs")
      ? endTurn({ summary: "ok", messages: [{ type: "task-done", ref: "T-001", subject: "ok" }] })
      : step === 0
        ? shell("ls")
        : hang(),
  );
  onTestFinished(model.close);
  const f = await oneTask({}, { workerModel: model });
  await f.worker("one", [], { claude: true });
  const run = f.startRun();
  await until(() => model.requests.length === 2);
  await f.ok("tell", "alice", "use tabs");
  expect((await run.child).exitCode, run.said()).toBe(0);
  expect(f.ends()).toHaveLength(1);
  expect(f.events("mail-read")).toMatchObject([{ by: "alice" }]);
  expect(f.messages().filter(({ from, subject }) => from === "user" && subject.includes("tabs"))).toHaveLength(1);
});

test("a timeout ends a turn on its worker, and costs an attempt", async () => {
  const f = await oneTask(undefined, { config: { limits: { turn_timeout: "1s", attempts: 1 } } });
  await f.worker("one");
  const run = f.startRun();
  expect((await run.child).exitCode).toBe(3);
  expect(run.said()).toContain("timed out on one");
});

test("a budget holds on a worker, and what a lost turn had spent counts", async () => {
  const model = await scriptedModel(() => (model.requests.length === 2 ? hang() : shell("ls")));
  onTestFinished(model.close);
  const f = await oneTask({}, { workerModel: model, config: { limits: { tokens: 5000 } }, lease: "6s" });
  const [one] = await Promise.all(["one", "two"].map((name) => f.worker(name, [], { claude: true })));
  const run = f.startRun("--parallel", "1");
  await until(async () => model.requests.length === 2 && (await f.json("status")).run.spend.tokens >= 1000);
  await until(async () => (await f.ok("log", "alice")).includes("* Bash"));
  one.kill("SIGKILL");
  expect((await run.child).exitCode, run.said()).toBe(4);
  expect(f.ends()).toMatchObject([
    { worker: "one", spend: { tokens: expect.toSatisfy((tokens) => tokens >= 1000) } },
    { worker: "two", outcome: { kind: "budget" } },
  ]);
});

test("with no worker the run says so, and goes on when one comes", async () => {
  const f = await oneTask(script(REPORT));
  const run = f.startRun();
  await run.says(`No worker is connected. Start one with: rounds worker --queue ${f.url} --repo`);
  await until(async () => (await aliceIn(f)).reason.startsWith("No worker is connected"));
  expect((await aliceIn(f)).state).toBe("waiting");
  await f.worker("late");
  expect((await run.child).exitCode, run.said()).toBe(0);
});

test.each([
  [{ provider: "codex" }, "one does not offer codex"],
  [script(REPORT, { permissions: "bypass" }), "one allows at most sandbox, and the role needs --permissions bypass"],
])("a turn that no worker can take ends the run with the reason: %j", async (agent, reason) => {
  const f = await oneTask(agent, { config: { limits: { silence_timeout: "1s" } } });
  await f.worker("one");
  const run = f.startRun();
  expect((await run.child).exitCode).toBe(1);
  expect((await run.child).stderr).toContain(`No worker can take alice's turn: ${reason}.`);
  expect((await f.tasks())[0].attempts).toBeUndefined();
});

test("a turn goes to the worker whose ceiling allows it", async () => {
  const f = await oneTask(script(REPORT, { permissions: "bypass" }));
  await Promise.all([f.worker("narrow"), f.worker("wide", ["--permissions", "Bypass"])]);
  await f.run();
  expect(f.ends()).toMatchObject([{ worker: "wide" }]);
});

test("a Redis that stays away ends the run with a message, and a worker still ends on Ctrl-C", async () => {
  const f = await oneTask(undefined, { config: { limits: { silence_timeout: "2s" } }, lease: "6s" });
  const one = await f.worker("one");
  const run = f.startRun();
  await f.signed("begun");
  await f.redis.kill();
  expect(await run.child).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("does not answer") });
  one.kill("SIGINT");
  expect((await one.child).exitCode).toBe(0);
  expect(await f.git("-C", one.clone, "show", `rounds/saved/${f.events("turn-ended")[0].id}:work`)).toBe("half");
});

test("a set-up that fails on a worker names it", async () => {
  const f = await oneTask(undefined, { config: { setup: "echo no compiler; false" } });
  await f.worker("one");
  const { exitCode, stderr } = await f.startRun().child;
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/On worker one: .*setup.*no compiler/s)]);
});

test("a remote that cannot be used, a second worker of one name and a missing provider are refused at the start", async () => {
  const f = await oneTask();
  const { all } = await f.startRun("--repo", "upstream").child;
  expect(all).toMatch(/The git remote upstream cannot be used.*--repo <name or git URL>/s);
  const worker = (...args) => f.start(["worker", "--queue", f.url, "--repo", f.remote, ...args]);
  expect((await worker("--providers", "codex")).all).toContain("This worker cannot offer codex: `codex` was not found");
  expect((await worker("--repo", "/no/such.git")).all).toContain("The git remote /no/such.git cannot be used");
  worker("--name", "twin");
  const redis = f.redis.client();
  await until(() => redis.scard("rounds:workers"));
  expect((await worker("--name", "twin")).all).toContain("Worker twin is already running here");
  expect((await f.worker("twin")).said()).toMatch(/Worker twin-\w{4} offers/);
  expect(f.events("turn-started")).toEqual([]);
});

test("a Redis that is full, and a git remote that is away, are waited for aloud", async () => {
  const f = await oneTask();
  await f.worker("one");
  const redis = f.redis.client();
  await redis.config("SET", "maxmemory", "1");
  const run = f.startRun();
  await run.says("refuses: OOM");
  await redis.config("SET", "maxmemory", "0");
  await f.signed("begun");
  renameSync(f.remote, `${f.remote}.away`);
  f.sign("go");
  await run.says("On one: The git remote");
  renameSync(`${f.remote}.away`, f.remote);
  expect((await run.child).exitCode, run.said()).toBe(0);
  expect(await f.landed("work")).toBe("half");
});
