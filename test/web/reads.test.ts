import { expect, onTestFinished, test } from "vitest";
import { Writer } from "../../src/store/journal/writer.ts";
import { openWorkspace } from "../../src/store/workspace.ts";
import { ASK, dashboardScript, TEAM } from "../scenario/dashboard.ts";
import { project, REPORT, script } from "../support/project.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { dashboard } from "./dashboard.ts";

test("turns, rounds and spend agree with the commands, and reading changes nothing", async () => {
  const model = await scriptedModel(dashboardScript((file) => p.at(file)));
  onTestFinished(model.close);
  const p = await project({ git: true, agents: TEAM, model });
  await p.ok(...ASK);
  await p.ok("run", "--budget", "3");
  const journal = p.read("system-agents/bot/journal.jsonl");
  const page = await dashboard(p);

  const { rounds } = await page.read("timeline");
  expect(rounds.map(({ turns }) => turns.map(({ name }) => name))).toEqual([
    ["alice plans", "alice works on T-001", "bob works on T-002"],
    ["alice works on T-001"],
  ]);
  const turn = await page.read("turn", { id: rounds[0].turns[2].id });
  expect(turn.briefing).toMatch(/^# Round 1, execute: bob, T-002/);
  expect(turn.steps).toContainEqual(expect.objectContaining({ kind: "call", line: "Write api.js" }));

  const first = await page.read("round", { round: 1 });
  const statuses = (tasks) => tasks.map(({ id, status }) => [id, status]);
  expect(statuses(first.cards)).toEqual(statuses((await p.json("board", "--at", "1")).tasks));
  expect((await page.read("round", { round: 2 })).changes).toMatchObject([
    { id: "T-001", was: "in-progress", status: "done" },
  ]);
  expect(JSON.stringify(await page.read("diff", { id: "T-002" }))).toContain("+export const stats");

  const [spend, status] = [await page.read("spend"), await p.json("status")];
  expect(spend.total.usd).toBeGreaterThan(0);
  expect(spend.total).toEqual({ ...status.spend.total, usd: expect.closeTo(status.spend.total.usd, 9) });
  expect(spend.byRound.map(({ spend }) => spend)).toEqual(Object.values(status.spend.byRound));
  expect(spend.byAgent.map(({ name, spend }) => [name, spend.turns])).toEqual([
    ["alice", 3],
    ["bob", 1],
  ]);
  expect((await page.read("status")).lastRun.limits.usd).toBe(3);
  expect(await page.read("outcome")).toMatchObject({ doneInRun: 2, done: [{ id: "T-001" }, { id: "T-002" }] });
  expect(p.read("system-agents/bot/journal.jsonl")).toBe(journal);
});

test("it tells the last run from all time, and follows a journal that is replaced", async () => {
  const p = await project({ agents: { alice: script(REPORT) } });
  const page = await dashboard(p);
  await p.ok("task", "add", "First", "--assignee", "alice");
  await p.ok("run");
  const early = p.read("system-agents/bot/journal.jsonl");
  const tasks = JSON.stringify([{ title: "Second" }, { title: "Third" }]);
  await p.ok(
    "send",
    "--type",
    "task-create",
    "--subject",
    "More",
    "--set",
    "assignee=alice",
    "--set",
    `tasks=${tasks}`,
  );
  await p.ok("run");

  expect((await page.read("spend")).total.turns).toBe(2);
  expect((await page.read("spend", { all: 1 })).total.turns).toBe(3);

  p.write("system-agents/bot/journal.jsonl", early);
  expect((await page.read("spend", { all: 1 })).total.turns).toBe(1);
});

test("rounds come twelve at a time, with the turns that were taken by hand and without empty rounds", async () => {
  const p = await project();
  const workspace = openWorkspace(p.workspace);
  const writer = await Writer.open(workspace, "command");
  for (let round = 1; round <= 15; round++) {
    if (round !== 2) writer.commit([{ kind: "turn-taken-by-hand", agent: "alice" }]);
    writer.commit([{ kind: "phase-began", round: round + 1, phase: 1 }]);
  }
  writer.close();
  const page = await dashboard(p);

  const newest = await page.read("timeline");
  expect(newest.rounds.map(({ round }) => round)).toEqual([4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
  expect(await page.read("timeline", { round: 4 })).toEqual(newest);
  expect(await page.read("timeline", { round: newest.earlier })).toMatchObject({
    rounds: [{ round: 1, byHand: [{ agent: "alice" }] }, { round: 3 }],
    later: 4,
  });
});

test("what is not there is named, and so is a fault in the config", async () => {
  const p = await project();
  const page = await dashboard(p);
  await expect(page.read("task", { id: "T-404" })).rejects.toThrow("There is no task T-404");
  await expect(page.read("turn", { id: "../cache" })).rejects.toThrow("There is no turn");
  await expect(page.read("round", { round: 9 })).rejects.toThrow("There is no round 9 yet");
  await expect(page.read("round", { round: "x" })).rejects.toThrow("not a whole number");
  await expect(page.read("room", { name: "../bot", count: 5 })).rejects.toThrow("There is no room");
  p.config("paralel: 2");
  await expect(page.read("status")).rejects.toThrow(/config\.yaml:1.*parallel/);
});
