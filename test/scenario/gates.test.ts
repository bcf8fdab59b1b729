// Gates with the real Claude Code, talking to a scripted model.
import { expect, onTestFinished, test } from "vitest";
import { add, filesOn, statuses, verdicts } from "../engine/work.ts";
import { project } from "../support/project.ts";
import { endTurn, scriptedModel, shell, write } from "../support/scripted-model.ts";

const report = endTurn({ summary: "Done", messages: [{ type: "task-done", ref: "T-001", subject: "Done" }] });

async function team(script, options) {
  const model = await scriptedModel(script);
  onTestFinished(model.close);
  return { model, p: await project({ model, git: true, ...options }) };
}

test("an author works in a worktree, and its reviewer may run the check there and change nothing", async () => {
  const approve = { type: "task-review", ref: "T-001", subject: "Fine", verdict: "approve" };
  const turns = {
    alice: [shell("touch made.txt"), report],
    bob: [shell("sh check.sh"), shell("touch meddled.txt"), endTurn({ summary: "Reviewed", messages: [approve] })],
  };
  const { p, model } = await team(({ agent, step }) => turns[agent][step], {
    agents: { alice: {}, bob: {} },
    files: { "check.sh": "echo checked; ls *.txt\n" },
    config: { checks: { test: "sh check.sh" } },
  });
  await add(p, "Make it", "alice", "--gate", "review:bob");
  await p.ok("run", "--isolate");
  expect(model.requests.find(({ agent, step }) => agent === "bob" && step === 1).results[0]).toBe("checked\nmade.txt");
  expect([verdicts(p), await filesOn(p, "rounds/work")]).toEqual([
    ["T-001 check:test passed", "T-001 review:bob passed"],
    ["made.txt"],
  ]);
  expect(await p.git("log", "--all", "--oneline", "--", "meddled.txt")).toBe("");
});

test("a report after a denied edit that changed nothing is refused", async () => {
  const { p } = await team(({ step }) => (step === 0 ? write(`${p.home}/outside.txt`, "text") : report), {
    agents: { alice: {} },
  });
  await add(p, "Make it", "alice");
  expect(await p.ok("run", "--rounds", "1")).toMatch(/refused: the turn's edit was denied/);
  expect(await statuses(p)).toEqual(["in-progress"]);
});
