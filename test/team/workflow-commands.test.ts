import { expect, test } from "vitest";
import { project, REPORT, script } from "../support/project.ts";

const OWN = "description: Mine\nstages:\n  - id: write\n    title: Write {{goal}}\n    role: alice\n";

test("workflows are listed and explained without starting, and a broken one hides no other", async () => {
  const p = await project();
  p.write("system-agents/bot/workflows/own.yml", OWN);
  const { workflows } = await p.json("workflow", "list");
  expect(workflows.map(({ name }) => name)).toEqual(["bugfix", "data-team", "debate", "dev-team", "own", "team-up"]);
  expect(await p.ok("workflow", "show", "bugfix")).toMatch(
    /fix: engineer; gates checks, review:researcher.*engineer +will be proposed/s,
  );

  p.write("system-agents/bot/workflows/own.yml", `${OWN}    gates: [nope]\n`);
  expect(await p.rounds("workflow", "list")).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/own.yml:6: .*team-up/s),
  });
  expect(await p.tasks()).toEqual([]);
});

test("the user's own workflow starts at once when its agents are there, and a dry run writes nothing", async () => {
  const p = await project({ agents: { alice: script(REPORT) } });
  p.write("system-agents/bot/workflows/own.yaml", OWN);
  expect((await p.json("run", "a poem", "--workflow", "own", "--dry-run")).turns).toMatchObject([
    { agent: "alice", task: "T-002" },
  ]);
  expect(await p.tasks()).toEqual([]);
  await p.ok("run", "a poem", "--workflow", "own");
  expect(await p.tasks()).toMatchObject([
    { status: "done" },
    { title: "Write a poem", stage: "write", status: "done" },
  ]);
});

test("a start that cannot work says why, and leaves nothing behind", async () => {
  const p = await project();
  p.write("system-agents/bot/workflows/own.yaml", OWN);
  for (const [args, fault] of [
    [["x", "--workflow", "debat"], 'Did you mean "debate"?'],
    [["x", "--workflow", "bugfix"], "is not a git repository"],
    [["x", "--workflow", "own"], "--cast alice=NAME"],
    [["x", "--workflow", "debate", "--from", "vote"], "needs the result of frame"],
    [["x", "--workflow", "debate", "--cast", "moderator"], "ROLE=AGENT"],
    [["x", "--from", "vote"], "--from needs --workflow"],
    [["--workflow", "debate"], "--workflow needs a goal"],
  ]) {
    expect((await p.rounds("run", ...args)).stderr).toContain(fault);
  }
  expect(await p.tasks()).toEqual([]);
});

test("asking twice proposes once, and refusing the agents cancels the goal", async () => {
  const p = await project();
  for (const _ of [1, 2]) expect((await p.rounds("run", "x", "--workflow", "debate")).exitCode).toBe(3);
  await p.ok("reject", "R-001", "No");
  expect([p.events("request-opened").length, await p.tasks()]).toMatchObject([1, [{ status: "cancelled" }]]);
});
