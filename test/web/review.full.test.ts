import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { mockGitHub } from "../github/mock-github.ts";
import { report, withTask } from "../providers/through-run.ts";
import { project, REPORT, script, until } from "../support/project.ts";
import { endTurn, hang, say, shell, steps } from "../support/scripted-model.ts";
import { modelFor, openPage } from "./browser.ts";

const TEST = `const { sum, half } = require("./math.js");
require("node:test")("adds and halves", () => require("node:assert").equal(half(sum(1, 3)), 2));`;
const CODE = `exports.sum = (a, b) => a + b; // teh sum
exports.half = (n) => n / 2; // hlaf`;

const done = ({ task }, body) =>
  endTurn({ summary: "done", messages: [{ type: "task-done", ref: task, subject: "Done", body }] });

function team(asked) {
  const { agent, task, step, briefing } = asked;
  const verdict = {
    type: "task-review",
    ref: task,
    subject: "Good",
    verdict: "approve",
    body: "I ran it, and it adds.",
  };
  if (agent === "reviewer") return step === 0 ? endTurn({ summary: "done", messages: [verdict] }) : say("done");
  const work = briefing.includes("Spell this")
    ? `echo '${CODE.replace("teh", "the").replace("hlaf", "half")}' > math.js`
    : `echo '${CODE}' > math.js; echo '${TEST}' > math.test.js`;
  return [shell(work), done(asked, "Added `sum` and `half`.")][step];
}

test("from a new workspace: give a goal, read its report, comment on two lines, see them mended, and land", async () => {
  const model = await modelFor(team);
  const files = { "package.json": JSON.stringify({ scripts: { test: "node --test" } }) };
  const p = await project({ git: true, inPlace: false, model, files });
  const { page, region, press, sees } = await openPage(p);
  await page.getByRole("link", { name: "Start a run" }).click();
  await page.getByLabel("Goal").fill("Add sum and half");
  await page.getByLabel("Budget in dollars").fill("7");
  await sees("engineer does the work", region("What it starts with"));
  await press("Start");
  await sees("on the untouched code", page.getByRole("dialog", { name: "The run has started" }));
  await press("Watch it");

  await sees("Review and land");
  await page.getByRole("link", { name: "Review and land" }).click();
  await sees("1 passed", region("Proof: verified"));
  await sees("I ran it, and it adds.", region("Review by reviewer"));
  await region("What the checks printed").getByText("check:test").click();
  await sees("adds and halves", region("What the checks printed").locator("pre"));
  const code = page.getByRole("group", { name: "math.js" });
  await code.locator(".hljs-comment").first().waitFor();
  expect(await page.locator(".files summary code").allTextContents()).toEqual(["math.test.js", "math.js"]);

  await press("Comment on line 1", code);
  await page.keyboard.type("Spell this");
  for (const key of ["Escape", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.keyboard.type("And this");
  await page.reload();
  await sees("teh sum", code);
  await page.setViewportSize({ width: 360, height: 740 });
  expect(await page.getByRole("dialog").evaluate(({ scrollWidth }) => scrollWidth)).toBeLessThanOrEqual(360);
  await press("Go to the revision");
  await page.getByLabel("Budget in dollars").waitFor();
  await press("Revise with 2 comments");
  const { briefing } = await until(() => model.requests.find((asked) => asked.briefing.includes("Spell this")));
  expect(briefing).toMatch(/math\.js, line 1:.*teh sum.*Spell this.*math\.js, line 2:.*hlaf.*And this/s);
  expect((await p.json("status")).lastRun.limits.usd).toBe(7);

  await sees("// the sum", code);
  await press("Land on main");
  await sees("The work is landed");
  expect(p.read("math.js")).toContain("n / 2; // half");
}, 300_000);

test("a live Claude Code turn shows on the timeline and against its dollar cap, and Tell reaches it", async () => {
  const model = await modelFor((asked) =>
    asked.prompt.includes("existing hook") ? done(asked) : [shell("ls"), hang()][asked.step],
  );
  const p = await project({ model, agents: { alice: {} } });
  const { page, region, press, goTo, sees } = await openPage(p, "overview?dialog=run");
  await page.getByLabel("Goal").fill("Look around");
  await page.getByLabel("Budget in dollars").fill("4");
  await press("Start");
  await press("Watch it");
  await until(() => model.requests.length === 2);

  await goTo("Timeline");
  await page.locator(".bar.live").click();
  await sees("Bash ls", page.getByRole("dialog"));
  await press("Close");
  await goTo("Spend");
  await sees("$4.00");
  await sees("at least $0.0", region("By agent"));
  await goTo("Overview");
  await sees("alice: Bash ls", region("At work"));
  await region("Team").getByText("alice", { exact: true }).click();
  await page.getByLabel("Tell alice").fill("Use the existing hook");
  await press("Tell");
  await sees("in the middle of its turn");
  await sees("Look around", region("Got done"));
  await goTo("Spend");
  await sees(/^\$0\.\d+/, region("By agent"));
}, 300_000);

test("a provider that reports no dollars shows its tokens and its transcript", async () => {
  const { p } = await withTask("codex", steps(shell("echo hello"), report("T-001")));
  await p.ok("run");
  const { page, region, goTo, sees } = await openPage(p, "spend");
  await sees("cost unknown");
  await sees(/tokens/, region("By agent"));
  await goTo("Timeline");
  await page.getByRole("link", { name: "alice works on T-001" }).click();
  await sees("echo hello", page.getByRole("dialog"));
}, 300_000);

test.skipIf(!existsSync("/usr/bin/gh"))(
  "the start says that the project is red, and the report opens a pull request",
  async () => {
    const alice = script(`echo chart > chart.txt; ${REPORT}`);
    const p = await project({
      git: true,
      inPlace: false,
      agents: { alice },
      config: { checks: { test: "test -f chart.txt" } },
    });
    const hub = await mockGitHub(p);
    const { page, region, press, sees } = await openPage(p, "overview?dialog=run");
    await page.getByLabel("Goal").fill("Add a chart");
    await press("Start");
    await sees("already fails", page.getByRole("dialog", { name: "The run has started" }));
    await press("Watch it");
    await page.getByRole("link", { name: "Review and land" }).click();
    await press("Open a pull request");
    await region("Deliver").getByLabel("Budget in dollars").fill("1.50");
    const start = page.waitForRequest("**/api/start?*");
    await press("Push and open it");
    expect((await start).postDataJSON().fields).toMatchObject({ goal: "T-001", budget: "1.50" });
    await sees("The pull request is open", region("Deliver"));
    expect(hub.pulls).toHaveLength(1);
    await sees(/The run (pushes it|finished)/);
  },
  300_000,
);

test("Allow it puts the task that it had blocked back in line", async () => {
  const block = { type: "task-update", ref: "T-001", subject: "Stuck", status: "blocked", body: "I may not run it" };
  const model = await modelFor(steps(shell("./deploy.sh"), endTurn({ summary: "stuck", messages: [block] })));
  const p = await project({ model, agents: { alice: { permissions: "edit" } } });
  await p.rounds("run", "Deploy");
  const { press, sees } = await openPage(p);
  await press("Allow it for alice");
  await sees("is allowed, in");
  await sees("only while a run is live");
  expect((await p.tasks())[0].status).toBe("pending");
}, 300_000);
