import { appendFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { JOURNAL, teamInGit } from "./team.ts";

test.each([
  ["stash", [["stash", "-q"]]],
  ["stash -u", [["stash", "-qu"]]],
  [
    "reset",
    [
      ["add", "-A"],
      ["commit", "-qm", "More"],
      ["reset", "-q", "--hard", "HEAD~"],
    ],
  ],
  ["checkout", [["checkout", "-q", "--", "."]]],
])("after a git %s everything stops, and restore puts the work back", async (_, commands) => {
  const p = await teamInGit();
  await p.ok("task", "add", "Later");
  const files = [JOURNAL, "system-agents/tasks/board.yaml"];
  const before = files.map(p.read);
  for (const command of commands) await p.git(...command);

  for (const command of [["bot"], ["task", "add", "Too soon"], ["verify"], ["run"]]) {
    expect(await p.rounds(...command)).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/journal restore/) });
  }
  expect(await p.journalStatus()).toMatchObject({
    kind: "rewound",
    recorded: { tasks: [{ id: "T-002", title: "Later" }] },
  });
  await p.ok("journal", "restore");
  expect(files.map(p.read)).toEqual(before);
  expect(await p.ok("task", "add", "Next")).toBe("T-003 created: Next");
});

test("restore also brings back the memory that git rewound", async () => {
  const p = await teamInGit();
  await p.ok("send", "--as", "alice", "--type", "memory", "--subject", "Use tabs", "--set", "topic=preferences");
  await p.ok("bot");
  const [{ path, text }] = p.events("file-written");
  await p.git("stash", "-qu");
  await p.ok("journal", "restore");
  expect(await p.json("verify")).toMatchObject({ ok: true, missing: [] });
  expect(p.read(`system-agents/${path}`)).toBe(text);
  expect(p.read("system-agents/memory/MEMORY.md")).toContain("Use tabs");
});

test("accept goes on from the rewound journal, keeps a copy, and applies none of the leftover messages", async () => {
  const p = await teamInGit();
  await p.ok("task", "add", "Later");
  const before = p.read(JOURNAL);
  await p.git("stash", "-q");
  const said = await p.ok("journal", "accept");
  expect(said).toContain('task-create from user, "Later"');
  expect(p.read(/\S+replaced\/\S+jsonl/.exec(said)[0])).toBe(before);
  await p.ok("task", "add", "Instead");
  expect(await p.titles()).toEqual(["T-001 Base", "T-002 Instead"]);
  expect(await p.json("verify")).toMatchObject({ ok: true });
  expect(await p.ok("journal", "accept")).toContain("stays as it is");
});

test.each([
  ["restore", [], true],
  ["restore", ["-u"], true],
  ["restore", ["-u"], false],
  ["accept", [], true],
  ["accept", ["-u"], true],
])("after journal %s, git still pops the stash %j (workspace committed: %s)", async (choice, flags, committed) => {
  const p = await teamInGit();
  const role = "system-agents/agents/alice/role.md";
  const stash = async (file, ...more) => {
    p.write(file, "mine");
    await p.git("add", file);
    await p.git("stash", "push", "-qm", file, ...more);
  };
  if (!committed) await p.git("rm", "-rq", "--cached", "system-agents").then(() => p.git("commit", "-qm", "Private"));
  await stash("older.txt");
  await p.ok("task", "add", "Later");
  appendFileSync(p.at(role), "Be brief.");
  await stash("mine.txt", ...flags);
  await stash("newer.txt");

  expect(await p.ok("journal", choice)).toContain("git stash pop");
  await p.ok("task", "add", "Next");
  expect(await p.git("stash", "list", "--format=%gs")).toBe(
    "On main: newer.txt\nOn main: mine.txt\nOn main: older.txt",
  );
  for (let n = 0; n < 3; n++) await p.git("stash", "pop");
  expect(["older.txt", "mine.txt", "newer.txt", role].map(p.read).join()).toMatch(/^mine,mine,mine,.*Be brief/s);
  await p.ok("journal", "accept");
  expect(await p.titles()).toEqual(
    choice === "restore" ? ["T-001 Base", "T-002 Later", "T-003 Next"] : ["T-001 Base", "T-002 Next"],
  );
});

test("a stash that is popped again needs nothing", async () => {
  const p = await teamInGit();
  await p.ok("task", "add", "Later");
  await p.git("stash", "-qu");
  await p.rounds("bot");
  await p.git("stash", "pop");
  expect(await p.ok("task", "add", "Next")).toContain("T-003");
});

test.each([
  ["true", true],
  ["true", false],
  ["input", true],
])("a clone with autocrlf=%s goes on where the team was (attributes: %s)", async (autocrlf, attributes) => {
  const p = await teamInGit();
  await p.ok("send", "--to", "alice", "--subject", "Still unread");
  await p.ok("step");
  if (!attributes) rmSync(p.at("system-agents/.gitattributes"));
  await p.commit();
  await p.git("clone", "-q", "-c", `core.autocrlf=${autocrlf}`, ".", "../clone");
  expect(p.read(`../clone/${JOURNAL}`).includes("\r\n")).toBe(!attributes);

  const there = async (...args) => (await p.roundsIn("../clone", ...args)).all;
  expect(await there("bot")).toBe("No new messages.");
  expect(await there("status")).toContain("At round 1, phase 2");
  expect(await there("inbox", "--as", "alice")).toContain("Still unread");
  expect(await there("task", "add", "Next")).toBe("T-002 created: Next");
  expect(JSON.parse(await there("verify", "--json"))).toMatchObject({ ok: true, restored: [], board: "same" });

  await p.git("-C", "../clone", "add", "-A");
  await p.git("-C", "../clone", "commit", "-qm", "There");
  await p.git("pull", "-q", "../clone", "main");
  expect(await p.ok("task", "add", "Back")).toBe("T-003 created: Back");
});

test("an edited line is named, and restore mends it", async () => {
  const p = await teamInGit();
  const before = p.read(JOURNAL);
  p.write(JOURNAL, before.replaceAll("Base", "Bass"));
  expect((await p.rounds("verify")).stderr).toContain("bot/journal.jsonl:2: this line does not follow");
  expect(await p.journalStatus()).toMatchObject({ kind: "damaged", line: 2 });
  await p.ok("journal", "restore");
  expect(p.read(JOURNAL)).toBe(before);
});

test("a journal from a newer release is refused by name, and never cut", async () => {
  const p = await teamInGit();
  appendFileSync(p.at(JOURNAL), '{"v":3,"of":"another shape"}');
  const before = p.read(JOURNAL);
  for (const command of [["bot"], ["status"], ["verify"], ["journal"], ["journal", "accept"], ["journal", "restore"]]) {
    const stderr = expect.stringContaining("bot/journal.jsonl:3: this is journal format 3, from a newer release");
    expect(await p.rounds(...command)).toMatchObject({ exitCode: 1, stderr });
  }
  expect(p.read(JOURNAL)).toBe(before);
});

test("an agent cannot choose the journal", async () => {
  const p = await teamInGit();
  const env = { ROUNDS_AGENT: "alice", ROUNDS_TURN: "t" };
  expect((await p.start(["journal", "accept"], { env })).stderr).toContain("Only the user can choose a journal");
});

test("a stash that holds the board without the journal can be popped after a restore, and a hand edit stays in one", async () => {
  const p = await teamInGit();
  const board = "system-agents/tasks/board.yaml";
  await p.ok("task", "add", "Later");
  const rewritten = p.read(board);
  appendFileSync(p.at(board), "# my own note\n");
  await p.git("stash", "-q");
  p.write(board, rewritten);
  p.write("mine.txt", "mine");
  await p.git("add", "mine.txt");
  await p.git("stash", "-q");

  await p.ok("journal", "restore");
  await p.git("stash", "pop");
  expect(p.read("mine.txt")).toBe("mine");
  expect(await p.git("show", `stash:${board}`)).toContain("# my own note");
});
