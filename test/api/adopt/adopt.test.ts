import { readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { board, IN_USE, message, referenceProject, reply } from "./reference.ts";

const titles = async (p) => (await p.tasks()).map(({ id, title }) => `${id} ${title}`);
const AFTER = ["T-001 Parse the feed", "T-002 목록 화면", "T-007 Cache: the feed"];

test("the team goes on where the reference left it", async () => {
  const p = await referenceProject(IN_USE);
  const said = await p.ok("init");
  expect(said).toMatch(/dropped these.*\n.*090100_mina.md: task-create from mina, "Bug: empty feed"\nSend/);
  expect(await p.tasks()).toMatchObject([
    { status: "done", assignee: "mina", due: "2025-06-01", notes: "Done.\n\nTwice checked.", estimate: { days: 3 } },
    { status: "in-progress", assignee: "front-end", due: "2025-06-01", priority: "medium" },
    { id: "T-007", status: "pending" },
  ]);
  const inbox = await p.ok("inbox", "--as", "front-end");
  expect(inbox).toContain("Not read yet");
  expect(inbox).not.toContain("Read already");
  expect(await p.ok("inbox")).toContain("Bug: empty feed");

  const [copy, ...others] = readdirSync(p.at("system-agents/tasks")).filter((name) => /^board\..*\./.test(name));
  expect([p.read(`system-agents/tasks/${copy}`), others]).toEqual([IN_USE["tasks/board.yaml"], []]);
  await p.ok("init");
  expect(await titles(p)).toEqual(AFTER);
  expect(await p.json("verify")).toMatchObject({ ok: true, board: "same" });
  expect(await p.ok("journal", "resend", "general/2025-04-30_090100_mina.md")).toBe("T-008 created: Bug: empty feed");
});

test("without the bot's cursor, its replies tell what it has applied", async () => {
  const p = await referenceProject({ ...IN_USE, "chatrooms/.read-status/bot.json": undefined });
  await p.ok("init");
  expect(await titles(p)).toEqual(AFTER);
});

test("each way that the reference loses a message is listed, and what it applied is not", async () => {
  const at = (n) => `chatrooms/general/2025-04-0${n}_120000_mina.md`;
  const p = await referenceProject({
    "tasks/board.yaml": board("- {id: T-001, title: Renamed since}\n- {id: T-002, title: Close}\n", 3),
    [at(1)]: message("mina", "task-create", "First name"),
    [at(2)]: message("mina", "task-create", "Close #42"),
    [at(3)]: `\ufeff${message("mina", "task-create", "With a mark")}`,
    [at(4)]: message("mina", "task-create", "Stamped too early"),
    [at(5)]: message("mina", "task-update", "Odd but applied", "ref: T-001\nstatus: on ice\n"),
    [at(6)]: message("mina", "Task_Done", "After the cursor", "ref: T-001\n"),
    [at(7)]: Buffer.from([0xff, 0xfe, 0]),
    "chatrooms/general/2025-04-01_130000_01_bot.md": reply("작업 등록: T-001", "- 제목: First name"),
    "chatrooms/.read-status/bot.json": '{"general": "2025-04-05_120000_mina.md"}',
  });
  expect((await p.ok("init")).match(/(?<=general\/2025-04-0)\d/g)).toEqual(["3", "4", "6", "7"]);
  expect((await p.tasks()).map(({ status }) => status)).toEqual(["pending", "pending"]);
});

test("values that the reference never checked are taken for what they mean, or kept beside the task", async () => {
  const p = await referenceProject({
    "tasks/board.yaml": `\ufeff${board(`- {id: T-004, title: 1.10, status: In Progress, priority: HIGH, due: 2025/06/01, assignee: null}
- {id: T-004, title: false, status: on ice, priority: P0, due: next week, assignee: ghost, type: chore}
- {id: t-9, title: y, depends_on: [T-004], gates: [qa], notes: [a, b], status: review}
- {title: No id, parent: T-050}
`).replaceAll("\n", "\r\n")}`,
  });
  expect(await p.ok("init")).toMatch(/T-010: its assignee "ghost" is not an agent.*T-010 is the new id of "false"/s);
  const tasks = Object.fromEntries((await p.tasks()).map((task) => [task.id, task]));
  expect(tasks).toMatchObject({
    "T-004": { title: "1.10", status: "in-progress", priority: "high", due: "2025-06-01", assignee: "" },
    "T-010": { title: "false", type: "chore", status: "blocked", due: null, original_id: "T-004" },
    "T-009": { title: "y", depends_on: ["T-004"], original_gates: ["qa"], notes: '["a","b"]', status: "blocked" },
    "T-011": { title: "No id", original_parent: "T-050" },
  });
  expect(tasks["T-010"]).toMatchObject({
    original_status: "on ice",
    original_priority: "P0",
    original_due: "next week",
  });
  await p.ok("task", "update", "T-010", "--status", "pending", "--assignee", "mina");
  expect(await p.ok("task", "add", "Next")).toContain("T-012");
});

test("a batch that shares one date among hundreds of tasks is read", async () => {
  const items = Array.from({ length: 300 }, (_, n) => `- id: T-${n + 100}\n  due: ${n ? "*d" : "&d 2025-06-01"}\n`);
  const p = await referenceProject({ "tasks/board.yaml": board(items.join("")) });
  await p.ok("init");
  expect((await p.tasks()).filter(({ due }) => due === "2025-06-01")).toHaveLength(300);
});

test.each([
  ["", 'tasks/board.yaml: it has no "tasks:" list'],
  [board("- id: T-001\n  title: Fix: it\n"), "tasks/board.yaml:5: "],
])("a board that cannot be read stops it before anything changes: %j", async (text, fault) => {
  const p = await referenceProject({ "tasks/board.yaml": text });
  expect(await p.rounds("init")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(fault) });
  expect(readdirSync(p.workspace)).toEqual(["agents", "tasks"]);
});

test("a workspace of our own that has lost its journal is not taken for the reference's", async () => {
  const p = await referenceProject(IN_USE);
  await p.ok("init");
  rmSync(p.at("system-agents/bot/journal.jsonl"));
  expect((await p.rounds("init")).stderr).toContain("rounds journal restore");
  await p.ok("journal", "restore");
  expect(await titles(p)).toEqual(AFTER);

  for (const path of ["bot/journal.jsonl", ".local"]) rmSync(p.at("system-agents", path), { recursive: true });
  expect((await p.rounds("init")).stderr).toContain("has a board but no bot/journal.jsonl");
});

/** Ends the process just before it publishes the file that `KILL_AT` names. */
const KILLER = `const fs = require("node:fs");
for (const name of ["renameSync", "linkSync"]) {
  const real = fs[name];
  fs[name] = (from, to) => {
    if (to.includes(process.env.KILL_AT)) process.kill(process.pid, "SIGKILL");
    real(from, to);
  };
}`;

test.each(["tasks/PROTOCOL.md", "manifest.json", "board.reference", "bot/journal", ".local/journal", "board.yaml"])(
  "killed before it writes %s, a rerun gives the same board",
  async (KILL_AT) => {
    const p = await referenceProject(IN_USE);
    p.write("../killer.cjs", KILLER);
    const killed = await p.start(["init"], { env: { KILL_AT, NODE_OPTIONS: `--require "${p.folder}/killer.cjs"` } });
    expect(killed.signal).toBe("SIGKILL");
    expect(await p.ok("init")).not.toContain("edited by hand");
    expect(await titles(p)).toEqual(AFTER);
    expect((await p.ok("inbox")).match(/Bug: empty feed/g)).toHaveLength(1);
  },
);
