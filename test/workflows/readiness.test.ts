import { expect, test } from "vitest";
import { author } from "../engine/work.ts";
import { project } from "../support/project.ts";
import { steps } from "../support/scripted-model.ts";
import { standInClaude } from "../support/stand-in-claude.ts";
import { staged } from "./stage.ts";

const FLOW = "system-agents/bot/workflows/flow.yaml";

test.runIf(process.platform === "linux")(
  "a last stage's missing sandbox stops the run before the first stage",
  async () => {
    const agents = { alice: author("true"), bob: { permissions: "sandbox", env: { PATH: "/nowhere" } } };
    const p = await project({ agents });
    await standInClaude(p.home, steps());
    p.write(FLOW, "stages: [{id: one, title: One, role: alice}, {id: two, title: Two, role: bob}]");
    const { exitCode, all } = await p.rounds("run", "Go", "--workflow", "flow");
    expect([exitCode, p.events("turn-started")]).toEqual([1, []]);
    expect(all).toMatch(/bob cannot take a turn: .*bubblewrap/);
  },
);

test("a stage goes back until its document is there and names what failed", async () => {
  const report = (text) => ({ body: "T-006 failed", write: { "sum.md": text } });
  const p = await staged({
    List: { work: [{ result: { items: ["a", "b"] } }] },
    "Do b": { work: [{ crash: true }] },
    Sum: { work: [{ body: "T-006 failed" }, report("42"), report("42, without T-006")] },
  });
  p.write(
    FLOW,
    `stages:
      - {id: list, title: List, role: planner}
      - {id: each, title: "Do {{item}}", role: analyst, for_each: list.items, partial: true, attempts: 1}
      - {id: sum, title: Sum, role: planner, document: sum.md}`,
  );
  await p.begin("flow", "Go");
  await p.ok("run");
  const [, second, third, more] = p.briefings("Sum");
  expect(second).toContain("sum.md is missing or empty");
  expect([third, more]).toEqual([expect.stringContaining("sum.md must name what failed"), undefined]);
});
