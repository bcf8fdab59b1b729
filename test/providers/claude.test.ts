import { join } from "node:path";
import { expect, test } from "vitest";
import { readTranscript, recoverFromTranscript, renderTranscript } from "../../src/providers/output/transcript.ts";
import { endTurn, hang, httpError, say, shell, write } from "../support/scripted-model.ts";
import { DUMMY_KEY } from "../support/scrubbed-env.ts";
import { put, stage } from "./stage.ts";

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

test("dollars are per turn and arrive live, and a fork leaves its source alone", async () => {
  const at = await stage("claude");
  const first = await at.run([endTurn()]);
  const fork = await at.run([shell("ls"), endTurn()], { resume: { ...first.session, fork: true }, text: "forked" });
  const second = await at.run([endTurn()], { resume: first.session });

  expect(first.spend.usd).toBeGreaterThan(0);
  expect(second.spend).toEqual({ ...first.spend, unpriced: 0 });
  expect(fork.spend.usd).toBeCloseTo(2 * first.spend.usd);
  expect(fork.progress).toContainEqual(expect.objectContaining({ activity: "Bash ls" }));
  expect(fork.session.id).not.toBe(first.session.id);
  expect(fork.requests[0].raw).toContain("# Round 1");
  expect(second.requests[0].raw).not.toContain("forked");
});

test("the project's CLAUDE.md loads, /clear stays text, and an enclosing session changes nothing", async () => {
  const at = await stage("claude");
  put(at.path("CLAUDE.md"), "Indent with three spaces.");
  Object.assign(process.env, { CLAUDE_CODE_SIMPLE: "1", CLAUDE_CODE_EFFORT_LEVEL: "low" });
  const { requests } = await at.run([], { prompt: "/clear", role: { effort: "high" } });
  expect(requests[0].prompt).toContain("/clear");
  expect(requests[0].raw).toContain("Indent with three spaces.");
  expect(requests[0].raw).toContain('"effort":"high"');
});

test("the transcript is readable and holds no key", async () => {
  const at = await stage("claude");
  const result = await at.run([shell("printenv ANTHROPIC_API_KEY"), say(`It is ${DUMMY_KEY}`)], { allow: ["Bash"] });

  expect(result.lastWords).toBe("It is [redacted]");
  expect(renderTranscript(readTranscript(at.transcript))).toBe(
    "> # Round 1, execute: alice, T-001\n\n* Bash printenv ANTHROPIC_API_KEY\n    [redacted]\nIt is [redacted]\n[exited]",
  );
  expect(recoverFromTranscript(at.transcript)).toEqual({ spend: result.spend, session: result.session });
});

test.each([
  ["login", httpError(400, "Your credit balance is too low to access the Anthropic API.")],
  ["unusable", httpError(404, "model: claude-opus-5-6")],
  ["overload", httpError(529, "Overloaded")],
  ["usage-limit", httpError(429, "Slow down", { "retry-after": "3600" })],
  ["usage-limit", httpError(400, "You have reached your specified API usage limits.")],
  ["too-long", httpError(400, "prompt is too long: 1200000 tokens > 1000000 maximum")],
  ["crashed", httpError(400, "something new")],
])("%s: %j", async (kind, error) => {
  const at = await stage("claude");
  const result = await at.run(() => error);
  expect(result.outcome.kind).toBe(kind);
  if (kind === "overload") expect(result.requests.length).toBeLessThanOrEqual(3);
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

test("a turn stops at its share of dollars or tokens, and at silence", async () => {
  const at = await stage("claude");
  const busy = ({ step }) => (step < 3 ? write(at.path(crypto.randomUUID()), "x") : hang());
  expect((await at.run(busy, { budget: { usd: 0.001, tokens: 1e6 } })).outcome.kind).toBe("budget");
  expect((await at.run(busy, { budget: { tokens: 1500 } })).outcome.kind).toBe("budget");
  expect((await at.run(hang, {}, { silenceMs: 1000 })).outcome.kind).toBe("silent");
});

test("a killed process has its tokens counted and its dollars marked as a lower bound", async () => {
  const at = await stage("claude");
  const result = await at.run([shell("sleep 0.3; kill -9 $CLAUDE_PID")], { allow: ["Bash"] });
  expect(result.outcome).toEqual({ kind: "crashed", detail: "killed by SIGKILL" });
  expect(result.spend).toMatchObject({ tokens: 1001, turns: 1, unpriced: 1 });
  expect(result.spend.usd).toBeGreaterThan(0);
});

test("exit 0 with no result, or an event of an unknown shape, is a crash", async () => {
  const at = await stage("claude");
  const path = put(join(at.root, "fake"), "#!/bin/sh\necho not json");
  const { outcome } = await at.run([], { settings: { path, args: [], env: {} } });
  expect(outcome).toEqual({ kind: "crashed", detail: "exited without a result" });

  put(path, `#!/bin/sh\necho '{"type":"assistant","message":{"content":[null]}}'; sleep 300`);
  expect((await at.run([], { settings: { path, args: [], env: {} } })).outcome.kind).toBe("crashed");
});
