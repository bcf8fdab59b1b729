// Whole runs on an imitated subscription, with the real CLIs.
import { expect, onTestFinished, test } from "vitest";
import { project } from "../support/project.ts";
import { httpError, scriptedModel, shell, steps, withHeaders, write } from "../support/scripted-model.ts";
import { inHours, limitHeaders, limitHit, subscribe, used } from "./subscription.ts";
import { report } from "./through-run.ts";

async function team(alice, script, { tasks = 2, clis = ["claude"], ...more } = {}) {
  const model = await scriptedModel(script);
  onTestFinished(model.close);
  const p = await project({ agents: { alice: { provider: "claude", ...alice } }, model, clis, git: true, ...more });
  subscribe(p.env.HOME, p.env);
  for (let n = 1; n <= tasks; n++) await p.ok("task", "add", `Task ${n}`, "--assignee", "alice");
  const board = async () => (await p.tasks()).map(({ status, attempts = 0 }) => `${status} ${attempts}`);
  const turns = () =>
    p.events("turn-started").map(({ turn }) => `${turn.task} ${turn.using.model ?? turn.using.provider}`);
  return { p, model, board, turns };
}

test("a run goes on past the weekly warning to limits.weekly_percent, and the next one once that is raised", async () => {
  const weekly = { "T-001": 0.76, "T-002": 0.91, "T-003": 0.92 };
  const warning = { status: "allowed_warning", "representative-claim": "seven_day" };
  const script = ({ task }) => withHeaders(used(0.4, weekly[task], warning), report(task));
  const { p, model, board } = await team({}, script, { tasks: 3 });

  expect(await p.rounds("run")).toMatchObject({
    exitCode: 4,
    all: expect.stringMatching(/91% of its week.*weekly_percent/s),
  });
  expect(await board()).toEqual(["done 0", "done 0", "pending 0"]);
  expect((await p.rounds("status")).all).toMatch(/claude, weekly limit: 91% \(resets in .*the last run used 15%\)/);
  expect((await p.rounds("report", "T-002")).all).toMatch(
    /weekly limit: 91%.*this goal used 15%.*On claude \(claude-opus/s,
  );
  expect([(await p.rounds("run")).exitCode, model.requests.length]).toEqual([4, 2]);

  p.config({ limits: { weekly_percent: 95 } });
  await p.ok("run");
  expect(await board()).toEqual(["done 0", "done 0", "done 0"]);
});

test("paid credits bring the dollar limit with them", async () => {
  const paid = limitHeaders({ status: "allowed", "representative-claim": "overage", "overage-in-use": true });
  const script = ({ task }) =>
    model.requests.length === 1 ? withHeaders(paid, shell("sleep 60")) : withHeaders(paid, report(task));
  const { p, model, board } = await team({}, script, { tasks: 1 });
  expect((await p.rounds("run")).all).toMatch(/Limits: \$25.*paid credits/s);
  expect(p.events("turn-started").map(({ turn }) => turn.share.usd)).toEqual([undefined, expect.closeTo(25, 1)]);
  expect(await board()).toEqual(["done 0"]);
});

test("at a limit the fallback goes on with the same files, and the role's own model returns after the reset", async () => {
  let reset = 0;
  const script = async (asked) => {
    if (asked.task === "T-002") return report("T-002");
    if (asked.provider === "claude") {
      reset = inHours(0.002);
      return steps(write(p.at("half.txt"), "half\n"), limitHit("five_hour", reset))(asked);
    }
    await expect.poll(() => Date.now() > reset * 1000, { timeout: 20_000 }).toBe(true);
    return steps(report("T-001"))(asked);
  };
  const fallback = [{ provider: "codex", paid: true }];
  const { p, model, board, turns } = await team({ fallback }, script, { clis: ["claude", "codex"] });
  await p.ok("run");
  expect(turns()).toEqual(["T-001 claude", "T-001 codex", "T-002 claude"]);
  expect(model.requests.find(({ provider }) => provider === "codex").briefing).toContain("half.txt");
  expect(await board()).toEqual(["done 0", "done 0"]);
});

test("one model's limit pauses only that model, and a fallback that would be billed is not used unasked", async () => {
  const script = ({ body, task }) =>
    body.model.includes("opus") ? limitHit("seven_day_opus", inHours(70)) : report(task);
  const { p, board, turns } = await team({ model: "opus", fallback: ["codex", "sonnet"] }, script, {
    clis: ["claude", "codex"],
  });
  const { exitCode, all } = await p.rounds("run");
  expect([exitCode, all]).toEqual([
    0,
    expect.stringMatching(/fallback 1 will not be used: an API key.*paid: true.*claude \(opus\) is paused/s),
  ]);
  expect(turns()).toEqual(["T-001 opus", "T-001 sonnet", "T-002 sonnet"]);
  expect(await board()).toEqual(["done 0", "done 0"]);
});

test("a failed attempt moves a task to the next model, and the report says which did what", async () => {
  const script = (asked) => {
    const answer = asked.body.model.includes("haiku") && asked.task === "T-001" ? "wrong" : "right";
    return steps(shell(`echo ${answer} > answer-${asked.task}`), report(asked.task))(asked);
  };
  const config = { checks: { right: "! cat answer-* | grep wrong" }, allow: ["Bash"] };
  const { p, board, turns } = await team({ model: "haiku", escalate: ["opus"] }, script, { config, inPlace: false });
  await p.ok("run");
  expect(turns().sort()).toEqual(["T-001 haiku", "T-001 opus", "T-002 haiku"]);
  expect(await board()).toEqual(["done 1", "done 0"]);
  expect((await p.rounds("report", "T-001")).all).toMatch(
    /On claude \(.*haiku.*\): 1 turn.*\n.*On claude \(.*opus.*\): 1 turn/,
  );
  expect((await p.rounds("status", "--spend")).all).toMatch(/By model\n.*haiku.*2 turns/);
});

test("a session whose history the API refuses is dropped for a new one, at no attempt", async () => {
  let poisoned = false;
  const script = ({ raw, task }) => {
    if (raw.includes("POISON-4711")) return httpError(400, "messages.2.content.0: unexpected block");
    if (poisoned) return report(task);
    poisoned = true;
    return shell("echo POISON-$((4700 + 11))");
  };
  const { p, board } = await team({ allow: ["Bash"] }, script, { tasks: 1 });
  expect((await p.rounds("run")).all).toMatch(/session was refused by the API.*new one from its checkpoint/s);
  expect(await board()).toEqual(["done 0"]);
});

test("with no credit left and no fallback, the run stops with the one thing to do", async () => {
  const { p, board } = await team({}, () => httpError(400, "You're out of extra usage."), { tasks: 1 });
  expect(await p.rounds("run")).toMatchObject({ exitCode: 1, all: expect.stringContaining("Add credit") });
  expect(await board()).toEqual(["in-progress 0"]);
});
