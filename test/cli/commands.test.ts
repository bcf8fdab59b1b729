import { expect, test } from "vitest";
import { project, REPORT, script } from "../support/project.ts";

const TEAM = { agents: { alice: {}, bob: {} } };

test("tasks are added, changed and shown", async () => {
  const p = await project(TEAM);
  expect(await p.ok("task", "add", "Write the", "docs", "--assignee", "@Alice", "--priority", "urgent")).toBe(
    "T-001 created: Write the docs",
  );
  const more = ["--depends-on", "t-1", "--gate", "review:bob", "--gate", "approval", "--body", "-"];
  expect((await p.start(["task", "add", "Ship: v2 #1", ...more], { input: "Line one\r\nLine two" })).exitCode).toBe(0);
  expect(await p.tasks()).toMatchObject([
    { assignee: "alice", priority: "high", created_by: "user" },
    { title: "Ship: v2 #1", depends_on: ["T-001"], gates: ["review:bob", "approval"], notes: "Line one\nLine two" },
  ]);
  expect(await p.ok("task", "show", "2")).toMatch(/waits +.*T-001.*review:bob \(ahead\).*Line two/s);

  await p.ok("task", "update", "T-002", "--depends-on", "", "--assignee", "alice");
  await p.ok("task", "update", "T-001", "--assignee", "", "--status", "cancelled");
  const [first, second] = await p.tasks();
  expect(first).toMatchObject({ assignee: "", status: "cancelled" });
  expect(second).not.toHaveProperty("depends_on");
  expect(await p.ok("board")).toMatch(/T-002 +pending +medium +alice +Ship: v2 #1\nT-001 +cancelled/);
});

test("send only posts, and an agent's name means the room that the two share", async () => {
  const p = await project({ ...TEAM, files: { "plan.txt": "the plan" } });
  const journal = p.read("system-agents/bot/journal.jsonl");
  await p.ok(
    "send",
    "alice",
    "--as",
    "bob",
    "--subject",
    "--version",
    "--body",
    "--workspace=x",
    "--attach",
    "plan.txt",
  );
  expect(p.read("system-agents/bot/journal.jsonl")).toBe(journal);
  const [message] = p.messages();
  expect(message).toMatchObject({
    file: expect.stringMatching(/^alice-bob\//),
    subject: "--version",
    body: "--workspace=x",
  });
  expect(p.read(`system-agents/chatrooms/alice-bob/${message.attachments[0]}`)).toBe("the plan");
  expect(await p.ok("send", "Bob-Alice", "--subject", "Both of you")).toContain("Posted as alice-bob/");
  expect(await p.ok("inbox", "--as", "alice", "--mentions")).toContain("Attached: chatrooms/alice-bob/attachments/");
});

test("an agent has read its mail once it ends its turn, and the user at once", async () => {
  const p = await project(TEAM);
  await p.ok("send", "--as", "bob", "--to", "alice", "--to", "user", "--subject", "News");
  await p.ok("send", "--as", "bob", "--subject", "For everyone");
  const subjects = async (...args) => (await p.json("inbox", ...args)).messages.map(({ subject }) => subject);

  expect(await subjects("--as", "alice", "--mentions")).toEqual(["News"]);
  expect(await subjects("--as", "alice", "--mentions")).toEqual(["News"]);
  await p.ok("end-turn", "--as", "alice");
  expect(await subjects("--as", "alice")).toEqual(["For everyone"]);
  expect(await subjects()).toEqual(["News"]);
  expect(await subjects()).toEqual([]);
  expect(await subjects("--room", "general", "--last", "2")).toEqual(["For everyone", "alice ends the turn"]);
});

test("the workspace is found from below, by option and by variable, and an agent's folder names the sender", async () => {
  const p = await project({ ...TEAM, files: { "src/deep/a.js": "" } });
  await p.start(["send", "--subject", "Below"], { cwd: p.at("src/deep") });
  await p.start(["--workspace", p.workspace, "send", "--subject", "Option"], { cwd: p.home });
  await p.start(["send", "--subject", "Variable"], { cwd: p.home, env: { ROUNDS_WORKSPACE: p.path } });
  await p.start(["send", "--subject", "Folder"], { cwd: p.at("system-agents/agents/bob") });
  expect(p.messages().map(({ from, subject }) => `${from} ${subject}`)).toEqual([
    "user Below",
    "user Option",
    "user Variable",
    "bob Folder",
  ]);
});

test("every reading command gives JSON, and none passes on a control character", async () => {
  const hostile = "Bad \x1b[2J\x1b]0;title\x07 \x9b31m \u202e text";
  const p = await project({ agents: { alice: script(`printf '\\033[2Jhi\\n'; ${REPORT}`), bob: {} }, git: true });
  await p.ok("task", "add", hostile, "--assignee", "alice", "--body", hostile);
  await p.ok("send", "--as", "alice", "--subject", hostile, "--body", hostile);
  const outputs = [await p.ok("run")];
  const readers = ["status", "board", "diff", "log", "log alice", "log T-001", "task show T-001", "agent list"];
  for (const args of [...readers, "brief --as bob", "inbox --as bob", "run --dry-run"].map((line) => line.split(" "))) {
    outputs.push(await p.ok(...args), await p.ok(...args, "--json"));
    expect(JSON.parse(outputs.at(-1))).toBeTypeOf("object");
  }
  for (const output of outputs) expect(output).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
});
