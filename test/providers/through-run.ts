// The part of the conformance suite that goes through the built `rounds`, its engine and its MCP server.

import { expect, onTestFinished, test } from "vitest";
import { project } from "../support/project.ts";
import { endTurn, httpError, scriptedModel, steps, write } from "../support/scripted-model.ts";
import { agentUnderTest } from "./stage.ts";

/** A project in which alice, on this provider, has T-001 to do. */
export async function withTask(provider, script, more = {}) {
  const model = await scriptedModel(script);
  onTestFinished(model.close);
  const { cli, role } = agentUnderTest(provider);
  const p = await project({ agents: { alice: role }, model, clis: [cli], git: true, ...more });
  await p.ok("task", "add", "Greet", "--assignee", "alice");
  return { p, model };
}

export const report = (ref, more = {}) =>
  endTurn({ summary: `Did ${ref}`, messages: [{ type: "task-done", ref, subject: "done", ...more }] });

/** Codex, Copilot and ACP agents cannot be stopped from a tool's result, so they ask the model for a closing word. */
const CLOSING_REQUESTS = { claude: 0, codex: 1, gemini: 0, copilot: 1, opencode: 1, "gemini-acp": 1 };

/** A token may be refreshed between tries, so the CLI is left to make them. Codex makes the most. */
const MOST_TRIES = 6;

export function throughRun(provider) {
  test("the model is shown the tools' schemas, a refused end_turn can be corrected, and it arrives", async () => {
    const result = { files: ["hello.txt"] };
    const { p, model } = await withTask(provider, (asked) =>
      steps(write(p.at("hello.txt"), "hello\n"), report("T-404"), report("T-001", { result }))(asked),
    );
    await p.ok("run");

    const { tools, input } = model.requests[0].body;
    const offered = JSON.stringify(tools ?? input.filter((item) => item.tools));
    for (const word of ["end_turn", "send_message", "look_up", "reply_to", "depends_on", "verdict"])
      expect(offered).toContain(word);
    expect(model.requests[2].results[0]).toContain("T-404");
    expect(model.requests).toHaveLength(3 + CLOSING_REQUESTS[provider]);
    expect(p.read("hello.txt")).toBe("hello\n");
    expect(await p.tasks()).toMatchObject([{ status: "done", result }]);
    expect(p.messages().filter(({ type }) => type === "turn-end")).toMatchObject([
      { from: "alice", body: "Did T-001" },
    ]);
  });

  test("a 401 stops the run in under 15 seconds, with the way out and at no cost of an attempt", async () => {
    let refusedAt = 0;
    const { p, model } = await withTask(provider, () => {
      refusedAt ||= Date.now();
      return httpError(401, "Incorrect API key provided");
    });
    const { exitCode, all } = await p.rounds("run");

    expect(Date.now() - refusedAt).toBeLessThan(15_000);
    expect(model.requests.length).toBeLessThanOrEqual(MOST_TRIES);
    expect([exitCode, all]).toEqual([1, expect.stringMatching(/login.*(KEY|TOKEN|API key)/s)]);
    expect(p.events("turn-started")).toHaveLength(1);
    expect((await p.tasks())[0]).not.toHaveProperty("attempts");
  });
}
