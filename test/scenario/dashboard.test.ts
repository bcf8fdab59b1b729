import { expect, onTestFinished, test } from "vitest";
import { project } from "../support/project.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { ASK, dashboardScript, TEAM, TURNS } from "./dashboard.ts";

async function team(agents = TEAM) {
  const model = await scriptedModel(dashboardScript((file) => p.at(file)));
  onTestFinished(model.close);
  const p = await project({ agents, model, git: true });
  await p.ok(...ASK);
  return { p, model };
}

const BOARD = [
  { id: "T-001", title: "Dashboard UI", created_by: "alice", assignee: "alice", status: "done" },
  { id: "T-002", title: "Stats API", created_by: "alice", assignee: "bob", status: "done" },
];

test("two Claude Code agents build a dashboard in two rounds, within 8 requests and 200 KB", async () => {
  const { p, model } = await team();
  const output = await p.ok("run");

  for (const { file } of Object.values(TURNS)) if (file) expect(p.read(file[0])).toBe(file[1]);
  expect(await p.tasks()).toMatchObject(BOARD);
  const ends = p.messages().filter(({ type }) => type === "turn-end");
  expect(ends.map(({ from, body }) => `${from}: ${body}`)).toEqual([
    "alice: Planned the dashboard",
    "alice: Started the page",
    "bob: Built the API",
    "alice: Finished the page",
  ]);

  const turns = model.requests.filter(({ step }) => step === 0);
  expect(turns.map(({ heading }) => heading)).toEqual([
    "# Round 1, plan: alice",
    "# Round 1, execute: alice, T-001",
    "# Round 1, execute: bob, T-002",
    "# Round 2, execute: alice, T-001",
  ]);
  expect(turns[2].briefing).toContain("> I need GET /api/stats");
  expect(model.requests.length).toBeLessThanOrEqual(8);
  expect(model.bytes()).toBeLessThanOrEqual(200_000);
  expect(output).toMatch(/an API key pays.*\+ T-002 Stats API \(bob\).*Round 2.*Finished\.\n2 tasks done/s);

  const requests = model.requests.length;
  expect(await p.ok("run")).toContain("Nothing to do");
  expect(model.requests).toHaveLength(requests);
});
