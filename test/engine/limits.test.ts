import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { watchingRun } from "../support/pooled.ts";
import { REPORT, script, until } from "../support/project.ts";
import { endTurn, hang, shell } from "../support/scripted-model.ts";
import { DUMMY_KEY } from "../support/scrubbed-env.ts";
import { prints, SUBSCRIPTION } from "../support/stand-in-claude.ts";
import { rateLimit, report, team } from "./team.ts";

const endless = () => shell("ls");
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const launches = (p) => p.model.requests.map(({ args }) => args.join(" "));

test("turns side by side share the budget, and each overshoots by one request at most", async () => {
  const p = await team({ agents: { alice: {}, bob: {} }, tasks: ["alice", "bob"], git: true, standIn: endless });
  const { exitCode, stdout } = await p.rounds("run", "--parallel", "2", "--budget", "0.05");
  expect(exitCode).toBe(4);
  expect(stdout).toMatch(
    /Limits: \$0.05, 20M tokens, 200 turns. For claude, an API key pays.*budget of \$0.05 is spent/s,
  );
  const [first, second] = p.events("turn-started").map(({ turn }) => turn.share.usd);
  expect(first + second).toBeCloseTo(0.05);
  const spent = sum(p.ends().map(({ spend }) => spend.usd));
  expect(spent).toBeLessThanOrEqual(0.05 + (2 * spent) / p.model.requests.length);
  expect(p.outcomes()).toContain("budget");
  expect((await p.tasks()).map(({ attempts }) => attempts)).toEqual([undefined, undefined]);
  expect(await p.ok("status")).toMatch(/The last run \(.*\) stopped: the budget of \$0.05 is spent/);
});

test("an agent that changes to a paid provider in a live run comes under the default budget", async () => {
  const p = await team({ agents: { alice: script(REPORT) }, standIn: (asked) => report(asked) });
  const stop = watchingRun(p);
  await until(async () => (await p.tasks())[0].status === "done");
  p.agent("alice");
  await p.ok("task", "add", "More", "--assignee", "alice");
  await until(async () => (await p.tasks())[1].status === "done");
  expect((await stop()).all).toContain("$25");
});

test("a goal with a limit of its own does not join a live run, where that limit would not hold", async () => {
  const p = await team({ agents: { alice: script(REPORT) }, tasks: [] });
  await p.watch("run", "--watch").says("Sleeping");
  for (const flags of [
    ["--budget", "1"],
    ["--until", "1h", "--detach"],
  ]) {
    const { exitCode, all } = await p.rounds("run", "Greet", "--to", "alice", ...flags);
    expect([exitCode, all]).toEqual([2, expect.stringContaining(`${flags[0]} would not hold`)]);
  }
  expect(await p.tasks()).toEqual([]);
});

test("the token limit ends a turn and the run", async () => {
  const p = await team({ config: { limits: { tokens: 3000 } }, standIn: endless });
  expect(await p.rounds("run")).toMatchObject({ exitCode: 4, stdout: expect.stringContaining("3000 tokens") });
  expect(p.outcomes()).toEqual(["budget"]);
});

test("a killed run resumes with its spend and its budget, and a new goal has its own", async () => {
  let hangs = true;
  const p = await team({ standIn: (asked) => (asked.step < 2 ? shell("ls") : hangs ? hang() : report(asked)) });
  const killed = async (...args) => {
    const { length } = p.model.requests;
    const run = p.start(["run", ...args]);
    await until(() => p.model.requests.slice(length).some(({ step }) => step === 2));
    await until(async () => (await p.agentStatus("alice")).reason.includes("ls"));
    run.kill("SIGKILL");
    await run;
  };
  await killed("--budget", "3");
  await killed();
  const [lost] = p.ends();
  expect(lost.spend.usd).toBeGreaterThan(0);
  expect(p.events("turn-started")[1].turn.share.usd).toBeCloseTo(3 - lost.spend.usd, 6);

  hangs = false;
  await p.ok("run", "Fix the typo", "--to", "alice");
  expect(p.events("turn-started").slice(2)).toMatchObject([{ turn: { task: "T-002", share: { usd: 25 } } }]);
  expect(await p.tasks()).toMatchObject([{ status: "in-progress" }, { status: "done" }]);
});

test("cost is per turn in a resumed session, and shown by agent, task and round", async () => {
  const p = await team({
    agents: { alice: { session: "preserve" } },
    tasks: ["alice", "alice"],
    standIn: (a) => report(a),
  });
  await p.ok("run");
  const [first, second] = p.ends().map(({ spend }) => spend);
  expect(second).toEqual(first);
  const { spend } = await p.json("status");
  expect(spend).toMatchObject({ byTask: { "T-001": first, "T-002": first }, byRound: { 1: { usd: 2 * first.usd } } });
  expect(await p.ok("status", "--spend")).toMatch(/By agent\n.*alice +2 turns +\$.*By task.*T-002.*By round/s);
});

test("steady small progress goes on until the turn limit, and its unknown cost is never 0", async () => {
  const p = await team({ agents: { alice: script("echo x >> notes") }, config: { limits: { turns: 7 } } });
  const { exitCode, stdout } = await p.rounds("run");
  expect(exitCode).toBe(4);
  expect(stdout).toMatch(/limit of 7 turns.*7 turns, cost unknown/s);
  expect(stdout + (await p.ok("status")) + (await p.ok("status", "--spend"))).not.toMatch(/alice.*\$0|In all.*\$0/);
});

test("two agents that thank each other stop", async () => {
  const thank = (other) => script(`rounds send --to ${other} --subject Thanks`);
  const p = await team({ agents: { alice: thank("bob"), bob: thank("alice") }, tasks: [] });
  await p.ok("send", "--to", "alice", "--subject", "Well done");
  expect(await p.rounds("run")).toMatchObject({ exitCode: 4, stdout: expect.stringContaining("made no progress") });
  expect(p.ends().length).toBeLessThanOrEqual(8);
});

test("--until starts no further turn", async () => {
  const p = await team({ agents: { alice: script("sleep 0.3; echo x >> notes") } });
  expect(await p.rounds("run", "--until", "1s")).toMatchObject({
    exitCode: 4,
    stdout: expect.stringMatching(/--until/),
  });
});

test("on a subscription, dollars are labelled, also after the run, and capped only when asked", async () => {
  const p = await team({ tasks: ["alice", "alice"], account: SUBSCRIPTION, standIn: (asked) => report(asked) });
  expect(await p.ok("run")).toMatch(
    /Limits: 20M tokens, 200 turns. For claude, a subscription pays.*\$60.00 API-equivalent/s,
  );
  expect(launches(p).join()).not.toContain("--max-budget-usd");
  for (const args of [["status"], ["status", "--spend"], ["log"]])
    expect(await p.ok(...args)).toMatch(/\$[36]0.00 API-equivalent/);

  for (const title of ["More", "Still more"]) await p.ok("task", "add", title, "--assignee", "alice");
  expect((await p.rounds("run", "--budget", "10")).exitCode).toBe(4);
  expect(launches(p).slice(2)).toEqual([expect.stringContaining("--max-budget-usd=10")]);
});

test.each([
  [0.76, 0, 2],
  [0.9, 4, 1],
])("with %d of the week used, a run ends with exit code %d after %d turns", async (utilization, exitCode, turns) => {
  const resetsAt = Math.floor(Date.now() / 1000) + 3 * 86_400;
  const info = { status: "allowed_warning", rateLimitType: "seven_day", utilization, resetsAt };
  const standIn = (asked) => [prints(rateLimit(info)), report(asked)];
  const p = await team({ tasks: ["alice", "alice"], account: SUBSCRIPTION, standIn });
  expect([(await p.rounds("run")).exitCode, launches(p).length]).toEqual([exitCode, turns]);
});

test("the key reaches no file, no output, no check and no notification", async () => {
  const leak = { summary: DUMMY_KEY, checkpoint: DUMMY_KEY };
  const p = await team({
    env: { ANTHROPIC_API_KEY: DUMMY_KEY },
    config: {
      checks: { test: 'env > "$HOME/check"; cat key.txt 2>/dev/null && exit 1; exit 0' },
      gates: ["check:test"],
      notify: 'env > "$HOME/notify"',
      limits: { attempts: 1 },
    },
    standIn: (asked) =>
      asked.step === 0
        ? shell("printenv ANTHROPIC_API_KEY | tee key.txt")
        : endTurn({ ...leak, messages: [{ type: "task-done", ref: "T-001", subject: DUMMY_KEY, body: DUMMY_KEY }] }),
  });
  const { all } = await p.rounds("run");
  expect(p.read("key.txt")).toContain(DUMMY_KEY);
  expect(all).toContain("[redacted]");
  const files = readdirSync(p.workspace, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = [
    ...files.map((file) => join(file.parentPath, file.name)),
    join(p.home, "check"),
    join(p.home, "notify"),
  ];
  expect(paths.filter((path) => readFileSync(path, "utf8").includes(DUMMY_KEY))).toEqual([]);
  expect(all).not.toContain(DUMMY_KEY);
});
