import { expect, onTestFinished, test } from "vitest";
import { project } from "../support/project.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { standInClaude } from "../support/stand-in-claude.ts";
import { ASK, dashboardScript, TEAM, TURNS } from "./dashboard.ts";

async function team() {
  const model = await scriptedModel(dashboardScript((file) => p.at(file)));
  onTestFinished(model.close);
  const p = await project({ agents: TEAM, model, git: true });
  await p.ok(...ASK);
  return { p, model };
}

async function standInTeam() {
  const p = await project({ agents: TEAM, git: true });
  const model = await standInClaude(p.home, dashboardScript(p.at));
  await p.ok(...ASK);
  return { p, model };
}

const BOARD = [
  { id: "T-001", title: "Dashboard UI", created_by: "alice", assignee: "alice", status: "done" },
  { id: "T-002", title: "Stats API", created_by: "alice", assignee: "bob", status: "done" },
];

test("two Claude Code agents build a dashboard in two rounds, within 8 requests, run or stepped", async () => {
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

  expect(output).toMatch(/an API key pays.*\+ T-002 Stats API \(bob\).*Round 2.*Finished\.\n2 tasks done/s);

  const requests = model.requests.length;
  expect(await p.ok("run")).toContain("Nothing to do");
  expect(model.requests).toHaveLength(requests);

  const stepped = await standInTeam();
  const said = [];
  for (let n = 0; n < 10; n++) said.push((await stepped.p.ok("step")).split("\n").at(-1));

  expect(said.slice(0, 5)).toEqual([
    "Next: round 1, phase 2 (plan).",
    "Next: round 1, phase 3 (bot).",
    "Next: round 1, phase 4 (execute).",
    "Next: round 1, phase 5 (bot).",
    "Next: round 2, phase 1 (bot).",
  ]);
  expect(await stepped.p.tasks()).toEqual(await p.tasks());
  expect(stepped.model.requests).toHaveLength(requests);
});

test("played by manual agents through the commands, it gives the same board, and each round's can be seen", async () => {
  const p = await project({ agents: { alice: { provider: "manual" }, bob: { provider: "manual" } } });
  const play = async (agent, { summary, checkpoint, messages = [] }) => {
    const briefing = await p.ok("brief", "--as", agent);
    for (const { subject, ...fields } of messages) {
      const set = Object.entries(fields).flatMap(([key, value]) => ["--set", `${key}=${value}`]);
      await p.ok("send", "--as", agent, "--subject", subject, ...set);
    }
    await p.ok("end-turn", "--as", agent, "--summary", summary, ...(checkpoint ? ["--checkpoint", checkpoint] : []));
    return briefing;
  };
  const steps = async (count) => {
    for (let n = 0; n < count; n++) await p.ok("step");
  };
  await p.ok(...ASK);
  await steps(1);
  expect(await p.rounds("step")).toMatchObject({ exitCode: 3, stdout: expect.stringContaining("alice is due a turn") });
  expect(await play("alice", TURNS.plan)).toMatch(/^# Round 1, plan: alice\n/);
  await steps(2);
  expect(await play("alice", TURNS.start)).toMatch(/^# Round 1, execute: alice, T-001\n/);
  expect(await play("bob", TURNS.api)).toContain("I need GET /api/stats");
  await steps(5);
  expect(await play("alice", TURNS.finish)).toContain("It needs /api/stats");
  await steps(2);

  expect(await p.tasks()).toMatchObject(BOARD);
  expect((await p.json("board", "--at", "1")).tasks.map(({ status }) => status)).toEqual(["in-progress", "done"]);
  expect(await p.ok("diff")).toMatch(
    /^--- a\/tasks\/board.yaml\tbefore round 2.*- {2}status: in-progress.*\+ {2}status: done/s,
  );
});
