import { expect, test } from "vitest";
import { FAILURES } from "../support/claude-failures.ts";
import { REPORT, script, until } from "../support/project.ts";
import { hang, say } from "../support/scripted-model.ts";
import { SUBSCRIPTION } from "../support/stand-in-claude.ts";
import { rateLimit, report, team } from "./team.ts";
import { fakeProgram } from "./work.ts";

const BOB = { alice: {}, bob: script(REPORT) };
const noAttempt = async (p) => expect((await p.tasks())[0].attempts).toBeUndefined();

test.each([
  ["login", "model", "claude auth login"],
  ["billing", "standIn", "Add credit"],
])("a %s failure stops the run with one instruction, and costs nothing", async (failure, cli, instruction) => {
  let mended = false;
  const p = await team({ tasks: ["alice", "alice"], [cli]: (asked) => (mended ? report(asked) : FAILURES[failure]) });
  const { exitCode, all } = await p.rounds("run");
  expect(exitCode).toBe(1);
  expect(all.split(instruction)).toHaveLength(2);
  expect(p.ends()).toMatchObject([{ outcome: { kind: "login" }, spend: { turns: 0 } }]);
  expect(await p.ok("status")).toContain(instruction);

  mended = true;
  await p.ok("run");
  await noAttempt(p);
});

test("a usage limit pauses its provider until the reset, across a restart, and the others go on", async () => {
  let limited = true;
  const standIn = (asked) => (limited ? FAILURES.usageLimitUntil2099 : report(asked));
  const p = await team({ agents: BOB, tasks: ["alice", "bob", "alice"], standIn });
  for (const _ of ["first", "restarted"]) {
    const run = p.watch("run");
    await run.says("Sleeping until 2099-01-01 00:00:00 UTC");
    expect(await p.agentStatus("alice")).toMatchObject({ state: "waiting", reason: expect.stringMatching(/paused/) });
    run.kill("SIGKILL");
    await run;
  }
  expect(p.outcomes()).toEqual(["usage-limit", "exited"]);

  limited = false;
  await p.ok("run", "--retry-now");
  await noAttempt(p);
});

test("the run goes on by itself at a subscription's reset", async () => {
  const rejected = () => {
    const limit = rateLimit({ status: "rejected", resetsAt: Math.floor(Date.now() / 1000) + 2 });
    return { kind: "error", printed: [limit, { type: "result", is_error: true }] };
  };
  const standIn = (asked, p) => (p.model.requests.length === 1 ? rejected() : report(asked));
  const p = await team({ account: SUBSCRIPTION, standIn });
  await p.ok("run");
  expect(p.outcomes()).toEqual(["usage-limit", "exited"]);
  expect(p.events("turn-started")[1].turn.startedAt).toBeGreaterThanOrEqual(p.ends()[0].outcome.until);
  await noAttempt(p);
});

test("a turn that was already under way does not lift another's pause", async () => {
  const p = await team({
    agents: { alice: {}, bob: {} },
    tasks: ["alice", "bob"],
    git: true,
    async standIn(asked, p) {
      if (asked.agent === "alice") return FAILURES.longWait;
      await until(() => p.events("provider-paused").length > 0);
      return report(asked);
    },
  });
  await p.watch("run", "--parallel", "2").says("Sleeping until");
  expect(p.outcomes()).toEqual(["usage-limit", "exited"]);
});

test("an overload is waited out, and a new run tries at once", async () => {
  let down = true;
  const p = await team({ standIn: (asked) => (down ? FAILURES.overload : report(asked)) });
  const run = p.watch("run");
  await run.says("Sleeping until");
  await p.ok("stop");
  down = false;
  expect(await p.ok("run")).not.toContain("Sleeping");
  expect(p.outcomes()[0]).toBe("overload");
  await noAttempt(p);
});

test("a turn that goes silent while it retries a request has lost the network, not an attempt", async () => {
  const p = await team({ config: { limits: { silence_timeout: "2s" } } });
  const retries = `echo '{"type":"system","subtype":"api_retry"}'; sleep 300`;
  fakeProgram(p, "claude", `case "$1" in --version | auth) echo '{"loggedIn":true}' ;; *) ${retries} ;; esac`);
  await p.watch("run").says("Sleeping until");
  expect(p.outcomes()[0]).toBe("overload");
  await noAttempt(p);
});

test.each([
  ["timed-out", { turn_timeout: "1s" }, hang(), "timed out"],
  ["silent", { silence_timeout: "1s" }, hang(), "was silent"],
  ["crashed", {}, FAILURES.unknown, "something new"],
  ["too-long", {}, FAILURES.tooLong, "too long a prompt"],
])("%s costs an attempt, the task is raised, and the rest of the team goes on", async (kind, limits, reply, why) => {
  const agents = { alice: {}, bob: script("true") };
  const p = await team({ agents, config: { limits: { attempts: 1, ...limits } }, standIn: () => reply });
  await p.ok("send", "--to", "bob", "--subject", "Hello");
  const { exitCode, stdout } = await p.rounds("run");
  expect(exitCode).toBe(3);
  expect(p.outcomes()).toContain(kind);
  expect(await p.tasks()).toMatchObject([{ status: "blocked", blocked: expect.stringContaining(why) }]);
  expect(stdout).toContain('rounds answer T-001 "what to do differently"');
  expect(p.processes()).toEqual([]);
});

test("a task that keeps crashing is blocked after its attempts, and each change is one line", async () => {
  const p = await team({ agents: { alice: script("exit 7"), bob: script(REPORT) }, tasks: ["alice", "bob"] });
  const { stdout } = await p.rounds("run");
  expect(await p.tasks()).toMatchObject([{ status: "blocked", attempts: 3 }, { status: "done" }]);
  expect(stdout.split("\n").filter((line) => line.startsWith("  ~"))).toEqual([
    "  ~ T-001 Work for alice: 1 attempt used (the turn crashed (exit code 7))",
    "  ~ T-002 Work for bob: done",
    "  ~ T-001 Work for alice: 2 attempts used (the turn crashed (exit code 7))",
    "  ~ T-001 Work for alice: blocked, 3 attempts used (gave up after 3 attempts: the turn crashed (exit code 7))",
  ]);
});

test("saying that it is done proves nothing", async () => {
  const p = await team({ standIn: () => say("All done!") });
  const { exitCode, stdout } = await p.rounds("run");
  expect(exitCode).toBe(3);
  expect(stdout).toContain("ended without end_turn");
  expect(await p.tasks()).toMatchObject([{ status: "blocked", attempts: 3 }]);
  expect(p.model.requests).toHaveLength(6);
});

test("an agent whose model does not exist is set aside, and the run fails only after the others' work", async () => {
  const p = await team({ agents: BOB, tasks: ["alice", "bob"], standIn: () => FAILURES.noModel });
  const { exitCode, stderr } = await p.rounds("run");
  expect([exitCode, p.outcomes()]).toEqual([1, ["unusable", "exited"]]);
  expect(stderr).toContain("Check `model` in the role");
  expect((await p.tasks())[1].status).toBe("done");
  await noAttempt(p);
});
