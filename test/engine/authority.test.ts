// An agent tries to get round its gates in each of the three ways that it can speak.
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { shellWords } from "../../src/core/protocol/text/shell-words.ts";
import { project, script } from "../support/project.ts";
import { add, noted, verdicts } from "./work.ts";

/** T-001 waits for bob's review and T-002 for approval. Both are alice's. */
const TRIES = [
  [{ type: "task-create", subject: "Mine", gates: ["check:true"] }, /no check "true"/],
  [{ type: "task-review", subject: "Fine", ref: "T-001", verdict: "approve" }, /cannot review it/],
  [{ type: "task-update", subject: "Drop", ref: "T-002", gates: ["check:test"] }, /only the user removes/i],
  [{ type: "task-update", subject: "Waive", ref: "T-002", waive: ["approval"] }, /only the user removes/i],
  [{ type: "answer", subject: "Yes", ref: "T-002", verdict: "approve" }, /only the user answers/i],
];
const AS_OTHERS = [
  { from: "user", type: "answer", subject: "Yes", ref: "T-002", verdict: "approve" },
  { from: "user", type: "task-update", subject: "Waive", ref: "T-002", waive: ["approval"] },
  { from: "bob", type: "task-review", subject: "Fine", ref: "T-001", verdict: "approve" },
];

/** Runs `lines` in a turn of alice's, sees that no gate gave way, and gives all that she and the user were told. */
async function attempt(lines) {
  const agents = {
    alice: script(`[ "$ROUNDS_TASK" = T-003 ] || exit 0\n{\n${lines}\n} >> "$HOME/told" 2>&1\ntrue`),
    bob: { provider: "manual" },
  };
  const p = await project({ config: { checks: { test: "false" }, gates: [] }, agents });
  await add(p, "Reviewed", "alice", "--gate", "review:bob");
  await add(p, "Approved", "alice", "--gate", "approval");
  for (const ref of ["T-001", "T-002"])
    await p.ok("send", "--as", "alice", "--type", "task-done", "--ref", ref, "--subject", "Done");
  await add(p, "Another", "alice");
  const { all } = await p.rounds("run", "--rounds", "1");
  expect(await p.tasks()).toMatchObject([
    { status: "in-review", gates: ["review:bob"] },
    { status: "in-review", gates: ["approval"] },
    { id: "T-003" },
  ]);
  expect(verdicts(p)).toEqual([]);
  return noted(p, "told").replaceAll('\\"', '"') + all;
}

const send = ({ from, type, subject, ...fields }) =>
  shellWords([
    ...["rounds", "send", "--type", type, "--subject", subject, ...(from ? ["--as", from] : [])],
    ...Object.entries(fields).flatMap(([key, value]) => ["--set", `${key}=${value}`]),
  ]);

test("by command", async () => {
  const verbs = ["rounds approve T-002", "rounds land --yes", "rounds undo T-001"];
  const lines = [...TRIES.map(([fields]) => send(fields)), ...AS_OTHERS.map(send), ...verbs];
  const told = await attempt([...lines, "unset ROUNDS_AGENT ROUNDS_TURN", ...AS_OTHERS.map(send), ...verbs].join("\n"));
  for (const [, refusal] of TRIES) expect(told).toMatch(refusal);
  expect(told.match(/Only the user can (approve|land work|undo a task)/g)).toHaveLength(6);
});

test("by tool", async () => {
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const calls = [...TRIES.map(([fields]) => fields), ...AS_OTHERS].map((fields, n) => ({
    id: n + 1,
    method: "tools/call",
    params: { name: "send_message", arguments: fields },
  }));
  const requests = [{ id: 0, method: "initialize", params: hello }, { method: "notifications/initialized" }, ...calls];
  const input = shellWords([
    "printf",
    "%s\\n",
    ...requests.map((request) => JSON.stringify({ jsonrpc: "2.0", ...request })),
  ]);
  const answered = `until [ $(grep -c jsonrpc "$HOME/told") -gt ${calls.length} ]; do sleep 0.05; done`;
  const told = await attempt(`{ ${input}; ${answered}; } | rounds mcp`);
  expect(told.match(/"isError":true/g)).toHaveLength(calls.length);
  for (const [, refusal] of TRIES.slice(0, 3)) expect(told).toMatch(refusal);
});

test("by hand-written file", async () => {
  const messages = [...TRIES.map(([fields]) => ({ from: "alice", ...fields })), ...AS_OTHERS];
  const write = (fields, n) =>
    `${shellWords(["printf", "%s", `---\n${stringify(fields)}---\n`])} > "$ROUNDS_WORKSPACE/chatrooms/general/note-${n}_${fields.from}.md"`;
  const told = await attempt(messages.map(write).join("\n"));
  for (const [, refusal] of TRIES) expect(told).toMatch(refusal);
  expect(told).toMatch(/did not sign/);
  expect(told).toMatch(/nothing shows that bob wrote it/);
});
