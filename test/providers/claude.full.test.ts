import { expect, test } from "vitest";
import { endTurn, hang } from "../support/scripted-model.ts";
import { claudeLaunches } from "./claude-launches.ts";
import { stage } from "./stage.ts";

claudeLaunches({ standIn: false });

test("a turn's protocol is one request, and a refused end_turn can be corrected", async () => {
  const at = await stage("claude");
  const plan = await at.run([endTurn()], { permissions: "read-only" });
  const execute = await at.run(
    [endTurn({ summary: "done", messages: [{ type: "task-done", ref: "T-404", subject: "done" }] }), endTurn()],
    { resume: plan.session },
  );

  expect([plan.requests.length, execute.requests.length]).toEqual([1, 2]);
  expect(execute.requests[0].body.tools).toContainEqual(expect.objectContaining({ name: "Write" }));
  expect(execute.requests[0].body.tools.find((tool) => tool.name === "Write").defer_loading).toBeUndefined();
});

test("a resumed session takes the role's new model", async () => {
  const at = await stage("claude");
  const { session } = await at.run([]);
  const { requests } = await at.run([], { resume: session, role: { model: "claude-sonnet-4-5" } });
  expect(requests[0].body.model).toContain("sonnet");
});

test("no login, no network and a dead MCP server are told apart", async () => {
  const at = await stage("claude");
  const dead = await at.run(hang, { mcpCommand: [process.execPath, "-e", ""] });
  expect(dead.outcome).toEqual({ kind: "unusable", detail: expect.stringContaining("MCP server") });

  await at.model.close();
  expect((await at.run([])).outcome.kind).toBe("overload");

  delete process.env.ANTHROPIC_API_KEY;
  expect((await at.run([])).outcome).toEqual({ kind: "login", detail: expect.stringContaining("claude auth login") });
});
