import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { project, ROUNDS } from "../support/project.ts";

async function asAlice() {
  const p = await project({ agents: { alice: {}, bob: {} } });
  const client = new Client({ name: "test", version: "1" });
  const args = [ROUNDS, "mcp", "--as", "alice"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: p.path, env: p.env }));
  onTestFinished(() => client.close());
  const call = async (name, input) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return `${isError ? "error: " : ""}${content[0].text}`;
  };
  return { p, client, call };
}

test("offers three tools", async () => {
  const { client } = await asAlice();
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["end_turn", "send_message", "look_up"]);
});

test("the sender is the agent, whatever the arguments say", async () => {
  const { p, call } = await asAlice();
  expect(await call("send_message", { type: "message", from: "user", From: "bob", subject: "Hi" })).toMatch(/^Posted/);
  expect(p.messages()).toMatchObject([{ from: "alice" }]);
});

test("end_turn posts all its messages or none, and they can name each other by key", async () => {
  const { p, call } = await asAlice();
  const messages = [
    { type: "task-create", subject: "API", key: "api", assignee: "bob" },
    { type: "task-create", subject: "UI", depends_on: ["api"] },
  ];
  const wrong = [...messages, { type: "task-claim", ref: "api", subject: "Mine" }];
  expect(await call("end_turn", { summary: "Planned", messages: wrong })).toMatch(
    /^error: .*Message 3: .*belongs to bob/,
  );
  expect(p.messages()).toEqual([]);

  expect(await call("end_turn", { summary: "Planned", checkpoint: "UI is next.", messages })).toMatch(/^Posted/);
  await p.ok("bot");
  expect(await p.tasks()).toMatchObject([{ title: "API" }, { title: "UI", depends_on: ["T-001"] }]);
  expect(p.read("system-agents/agents/alice/checkpoint.md")).toContain("UI is next.");
});

test("look_up sees what the bot has yet to fold", async () => {
  const { p, call } = await asAlice();
  await p.ok("send", "--as", "bob", "--type", "task-create", "--subject", "API", "--body", "In detail");
  expect(await call("look_up", {})).toContain("T-001");
  expect(await call("look_up", { task: "T-001" })).toContain("In detail");
  expect(await call("look_up", { room: "general" })).toContain("> In detail");
  expect(await call("look_up", { task: "T-002" })).toMatch(/^error: There is no task T-002/);
  expect(await call("end_turn", { messages: "none" })).toMatch(/^error: .*messages must be of type array/);
});
