import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { REPORT, script, until } from "../support/project.ts";
import { endTurn, httpError, scriptedModel } from "../support/scripted-model.ts";
import { awaitSign, farm, sign } from "./farm.ts";

/** Every turn adds a line and reports. The very first then says so, and waits for the sign `go`. */
const WORK = [
  `echo "$ROUNDS_TASK $WORKER" >> log; ${REPORT}`,
  `if mkdir "$SIGNS/first"; then echo $$ > "$SIGNS/pid"; ${sign("begun")}; ${awaitSign("go")}; ${sign("over")}; fi`,
].join("\n");

async function twoTasks(more = {}) {
  const f = await farm({
    agents: { alice: script(WORK) },
    config: { checks: { t: "true" }, gates: ["check:t"] },
    lease: "6s",
    ...more,
  });
  await f.add("One", "alice");
  await f.add("Two", "alice", "--depends-on", "T-001");
  return f;
}

async function expectLandedOnce(f, run, log) {
  expect((await run.child).exitCode, run.said()).toBe(0);
  expect(await f.landings()).toEqual(["T-001", "T-002"]);
  expect(await f.landed("log")).toBe(log);
  expect(f.messages().flatMap(({ type, ref }) => (type === "task-done" ? ref : []))).toEqual(["T-001", "T-002"]);
  expect((await f.tasks()).map(({ status, attempts }) => [status, attempts])).toEqual([
    ["done", undefined],
    ["done", undefined],
  ]);
  await f.ok("verify");
}

const agentIsGone = (f) =>
  until(() => {
    try {
      return /\) Z/.test(readFileSync(`/proc/${readFileSync(join(f.env.SIGNS, "pid"), "utf8").trim()}/stat`, "utf8"));
    } catch {
      return true;
    }
  });

test("a worker is killed in mid-turn", async () => {
  const f = await twoTasks();
  const [one] = await Promise.all([f.worker("one"), f.worker("two")]);
  const run = f.startRun();
  await f.signed("begun");
  one.kill("SIGKILL");
  await agentIsGone(f);
  await expectLandedOnce(f, run, "T-001 two\nT-002 two");
  expect(run.said()).toContain("alice's turn on T-001 goes back on the queue: worker one was lost.");
});

test("a killed worker that is started again goes on in the same clone", async () => {
  const f = await twoTasks();
  const one = await f.worker("one");
  const run = f.startRun();
  await f.signed("begun");
  one.kill("SIGKILL");
  await agentIsGone(f);
  expect((await f.worker("one")).clone).toBe(one.clone);
  await expectLandedOnce(f, run, "T-001 one\nT-002 one");
});

test("a frozen worker returns with a stale result while the turn's second try is live", async () => {
  const second = `[ $WORKER = one ] || { ${sign("again")}; ${awaitSign("thawed")}; }`;
  const f = await twoTasks({ agents: { alice: script(`${WORK}\n${second}`) } });
  const [one] = await Promise.all([f.worker("one"), f.worker("two")]);
  const run = f.startRun();
  await f.signed("begun");
  one.kill("SIGSTOP");
  f.sign("go");
  await Promise.all([f.signed("over"), f.signed("again")]);
  one.kill("SIGCONT");
  await one.says("the run has given the turn up");
  f.sign("thawed");
  await expectLandedOnce(f, run, "T-001 two\nT-002 two");
  expect(await f.git("-C", one.clone, "branch", "--list", "rounds/saved/*")).toContain("alice");
});

test("Redis is restarted empty", async () => {
  const f = await twoTasks();
  const one = await f.worker("one");
  const run = f.startRun();
  await f.signed("begun");
  await f.redis.kill();
  await Promise.all([run.says(`Redis at ${f.url} does not answer`), one.says("This worker keeps trying")]);
  await f.redis.start();
  await expectLandedOnce(f, run, "T-001 one\nT-002 one");
  expect(run.said()).toContain("its job vanished from Redis");
});

test.each([
  ["is still going on", async () => {}],
  ["has been stopped for want of a run", (_f, worker) => worker.says("was interrupted")],
  [
    "has ended meanwhile",
    async (f, worker) => {
      f.sign("go");
      await worker.says(" ended");
    },
  ],
])("the run is killed, and restarted when its turn %s", async (_when, meanwhile) => {
  const f = await twoTasks();
  const one = await f.worker("one");
  const killed = f.startRun();
  await f.signed("begun");
  killed.kill("SIGKILL");
  await killed.child;
  await meanwhile(f, one);
  await expectLandedOnce(f, f.startRun(), "T-001 one\nT-002 one");
  // Its work and its report were taken in, so the turn was not taken twice.
  expect(f.ends().map(({ worker }) => worker)).toEqual(["one", "one"]);
  await agentIsGone(f);
  expect(await f.remoteRefs()).toBe("");
});

test("a turn that a command has closed in the run's absence counts for nothing", async () => {
  const f = await twoTasks();
  const one = await f.worker("one");
  const killed = f.startRun();
  await f.signed("begun");
  killed.kill("SIGKILL");
  await killed.child;
  await f.ok("bot");
  f.sign("go");
  await one.says(" ended");
  expect(await f.remoteRefs()).toContain("-out");
  await expectLandedOnce(f, f.startRun(), "T-001 one\nT-002 one");
  expect(f.ends()).toHaveLength(3);
  expect(await f.remoteRefs()).toBe("");
});

test("a worker that is told to end hands in its work first", async () => {
  const work = `if [ -e half ]; then ${REPORT}; else echo $WORKER > half; ${sign("begun")}; ${awaitSign("never")}; fi`;
  const f = await farm({ agents: { alice: script(work) } });
  await f.add("One", "alice");
  const [one] = await Promise.all([f.worker("one"), f.worker("two")]);
  const run = f.startRun();
  await f.signed("begun");
  one.kill("SIGINT");
  expect([(await one.child).exitCode, (await run.child).exitCode], run.said()).toEqual([0, 0]);
  expect(await f.landed("half")).toBe("one");
  expect(f.ends()[0].cutOff).toMatchObject({ why: "worker one stopped it", files: ["half"] });
});

test("a check whose worker is killed runs on another, and costs no attempt", async () => {
  const check = `[ $WORKER = two ] || { ${sign("checking")}; ${awaitSign("never")}; }`;
  const f = await twoTasks({ config: { checks: { t: check }, gates: ["check:t"] } });
  f.sign("go");
  const one = await f.worker("one");
  const run = f.startRun();
  await f.signed("checking");
  await until(async () => (await f.ok("status")).includes("The bot is running check t on one."));
  one.kill("SIGKILL");
  await f.worker("two");
  await expectLandedOnce(f, run, "T-001 one\nT-002 two");
});

test("a turn that brings down three workers costs an attempt", async () => {
  const f = await farm({
    agents: { alice: script("sleep 1; kill -9 $PPID") },
    config: { limits: { attempts: 1 } },
    lease: "3s",
  });
  await f.add("One", "alice");
  await Promise.all(["one", "two", "three"].map((name) => f.worker(name)));
  const run = f.startRun();
  expect((await run.child).exitCode, run.said()).toBe(3);
  expect((await f.tasks())[0]).toMatchObject({
    status: "blocked",
    blocked: expect.stringContaining("3 workers in a row"),
  });
});

test("a worker with another repository is passed over", async () => {
  const f = await twoTasks();
  f.sign("go");
  await f.git("init", "-q", "--bare", join(f.folder, "other.git"));
  await Promise.all([f.worker("one", ["--repo", join(f.folder, "other.git")]), f.worker("two")]);
  const run = f.startRun();
  await expectLandedOnce(f, run, "T-001 two\nT-002 two");
  expect(run.said()).toMatch(/worker one failed: .*other.git lacks the job's commit/);
});

test("a worker whose login has expired is passed over", async () => {
  const report = ({ task }) => endTurn({ summary: "ok", messages: [{ type: "task-done", ref: task, subject: "ok" }] });
  const [good, expired] = await Promise.all([scriptedModel(report), scriptedModel(() => httpError(401))]);
  for (const model of [good, expired]) onTestFinished(model.close);
  const f = await farm({ workerModel: good, agents: { carol: {} } });
  await f.add("One", "carol");
  await f.worker("one", [], { claude: true, env: { ANTHROPIC_BASE_URL: expired.url } });
  await f.worker("two", [], { claude: true });
  expect(await f.run()).toMatch(/On worker one: .* It gets no more claude turns/);
  expect(f.ends().map(({ worker, ended }) => [worker, ended])).toEqual([
    ["one", false],
    ["two", true],
  ]);
});
