import { existsSync, rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { project, REPORT, script, until } from "../support/project.ts";
import { dashboard } from "./dashboard.ts";

const AUTHOR = script(`echo "$ROUNDS_TASK" >> work.txt; ${REPORT}`);

test("the bot's rules judge what the page sends, and a refusal changes nothing", async () => {
  const p = await project({ agents: { alice: AUTHOR } });
  const page = await dashboard(p);
  await expect(page.act("addTask", { title: "A", fields: { assignee: "alise" } })).rejects.toThrow(/422.*alise/);
  await expect(page.act("addTask", { fields: {} })).rejects.toThrow("missing or not valid: title");
  await expect(page.act("respond", { verb: "approve", ref: "T-009" })).rejects.toThrow(/422.*T-009/);
  await expect(page.act("start", { fields: { budget: "-1" }, answers: [] })).rejects.toThrow(
    "missing or not valid: budget",
  );
  expect((await fetch(page.at("api/cancel"), { method: "POST", body: "{" })).status).toBe(422);
  expect(p.messages()).toEqual([]);

  expect(await page.act("addTask", { title: "A", fields: { priority: "high" } })).toMatchObject({ created: ["T-001"] });
  await page.act("updateTask", { ref: "T-001", fields: { assignee: "alice" } });
  await page.act("cancel", { ref: "T-001" });
  expect(await p.tasks()).toMatchObject([{ priority: "high", assignee: "alice", status: "cancelled" }]);
});

test("a workspace from elsewhere runs nothing until the very commands that were shown are confirmed", async () => {
  const p = await project({ agents: { alice: AUTHOR } });
  rmSync(p.at("system-agents/.local"), { recursive: true });
  await p.ok("task", "add", "Work", "--assignee", "alice");
  const page = await dashboard(p);
  onTestFinished(() => p.rounds("stop"));

  const { question } = await page.act("start", { answers: [] });
  expect(question).toMatch(/came from elsewhere.*work\.txt/s);
  await expect(page.act("start", { answers: [[question, false]] })).rejects.toThrow("came from elsewhere");

  p.config({ setup: "touch more.txt" });
  const second = await page.act("start", { answers: [[question, true]], yes: true });
  expect(second).toMatchObject({ kind: "question", question: expect.stringContaining("touch more.txt") });
  expect(p.events("turn-started")).toEqual([]);

  await page.act("start", { answers: [[second.question, true]] });
  await until(async () => (await page.read("status")).tasks.done === 1);
  expect(p.read("work.txt")).toBe("T-001\n");
});

test("a merge takes only the work that was shown", async () => {
  const p = await project({ git: true, agents: { alice: AUTHOR }, config: { isolate: true } });
  const page = await dashboard(p);
  const work = async (title) => {
    await p.ok("task", "add", title, "--assignee", "alice");
    await p.ok("run");
    const [{ branch: goal }] = await page.read("waiting");
    return page.read("landing", { goal });
  };
  const [stale, fresh] = [await work("One"), await work("Two")];

  await expect(page.act("land", stale)).rejects.toThrow("has changed since it was shown");
  expect(existsSync(p.at("work.txt"))).toBe(false);
  await page.act("land", fresh);
  expect(p.read("work.txt")).toBe("T-001\nT-002\n");
  expect(await page.read("waiting")).toEqual([]);
});

test("isolated work asks about uncommitted changes, and starts nothing until it is answered", async () => {
  const p = await project({ git: true, inPlace: false, agents: { alice: script(`cp draft.txt copy.txt; ${REPORT}`) } });
  p.write("draft.txt", "unsaved\n");
  await p.ok("task", "add", "Copy", "--assignee", "alice");
  const page = await dashboard(p);
  onTestFinished(() => p.rounds("stop"));

  const fields = { parallel: "2" };
  const { question } = await page.act("start", { fields, answers: [] });
  expect(question).toContain("draft.txt");
  expect(p.events("turn-ended")).toEqual([]);
  await page.act("start", { fields, answers: [[question, true]] });
  await until(async () => (await page.read("status")).tasks.done === 1);
  expect((await page.read("diff", { id: "T-001" })).files).toMatchObject([{ hunks: [{ lines: ["+unsaved"] }] }]);
});

test("it wakes an agent, tells it something and grants it a tool", async () => {
  const p = await project({ agents: { alice: { status: "benched" } } });
  const page = await dashboard(p);
  await page.act("wake", { agent: "alice" });
  expect(await page.act("tell", { agent: "alice", words: "Use the hook" })).toBe("no-run");
  await page.act("allow", { rule: "Bash(make *)", agent: "alice" });

  expect((await page.read("status")).agents).toContainEqual(expect.objectContaining({ name: "alice", state: "due" }));
  expect(await page.read("room", { name: "alice-user", count: 5 })).toMatchObject([{ subject: "Use the hook" }]);
  expect(p.read("system-agents/agents/alice/role.md")).toContain("Bash(make *)");
});
