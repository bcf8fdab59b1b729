import { expect, test } from "vitest";
import { scene } from "../../support/scene.ts";
import { JOURNAL, teamInGit } from "./team.ts";

/** Both branches made a T-002, and the other side cancelled its own. The merge is under way. */
async function mergingWith(attributes) {
  const p = await teamInGit();
  if (attributes !== undefined) {
    p.write("system-agents/.gitattributes", attributes);
    await p.commit();
  }
  await p.git("clone", "-q", ".", "../other");
  const there = (...args) => p.roundsIn("../other", ...args);
  await there("task", "add", "Theirs");
  await there("task", "update", "T-002", "--status", "cancelled");
  await there("send", "--to", "alice", "--subject", "Talk from there");
  await p.git("-C", "../other", "add", "-A");
  await p.git("-C", "../other", "commit", "-qm", "There");
  await p.ok("task", "add", "Ours");
  await p.commit();
  await p.git("fetch", "-q", "../other", "main:other");
  await p.exec("git", ["merge", "other"]);
  return { ...p, there };
}

const merging = scene(mergingWith);

async function expectRefused(p) {
  const before = p.read(JOURNAL);
  for (const command of [["bot"], ["task", "add", "Too soon"], ["run"], ["verify"]]) {
    expect(await p.rounds(...command)).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/rounds journal/) });
  }
  expect(p.read(JOURNAL)).toBe(before);
}

const OURS = [{ title: "Base" }, { title: "Ours", status: "pending" }];

test.each([
  ["a conflict", undefined],
  ["conflict marks in the file", ""],
  ["both sides' lines, one after the other", "bot/journal.jsonl merge=union\n"],
])("with %s, the user keeps one side", async (_, attributes) => {
  const p = await (attributes === undefined ? merging() : mergingWith(attributes));
  await expectRefused(p);
  expect(await p.journalStatus()).toMatchObject({
    kind: "conflict",
    recordedHere: "ours",
    ours: { tasks: [{ id: "T-002", title: "Ours" }] },
    theirs: { tasks: [{ id: "T-002", title: "Theirs" }] },
  });
  expect(await p.ok("journal", "keep", "ours")).toMatch(/task-create from user, "Theirs"\n.*task-update T-002 from/);
  await p.commit();
  await p.ok("bot");
  expect(await p.tasks()).toMatchObject(OURS);
  expect(await p.ok("inbox", "--as", "alice")).toContain("Talk from there");
  expect(await p.json("verify")).toMatchObject({ ok: true, board: "same" });
});

test("keeping theirs lists our messages", async () => {
  const p = await merging();
  const said = await p.ok("journal", "keep", "theirs");
  expect(said.match(/task-\w+ .*/g)).toEqual(['task-create from user, "Ours"']);
  expect(await p.journalStatus()).toMatchObject({ kind: "sound" });
  await p.ok("bot");
  expect(await p.titles()).toEqual(["T-001 Base", "T-002 Theirs"]);
});

test("resolved to our side in git, the receipts give it away, and a message is resent only with its ids", async () => {
  const p = await merging();
  await p.commit();
  await expectRefused(p);
  const { kind, unapplied } = await p.journalStatus();
  expect(kind).toBe("merged");
  await p.ok("journal", "accept");
  expect(await p.ok("inbox")).toContain(unapplied[1].file);
  expect(await p.tasks()).toMatchObject(OURS);

  expect(await p.ok("journal", "resend", unapplied[0].file)).toBe("T-003 created: Theirs");
  expect((await p.rounds("journal", "resend", unapplied[1].file)).stderr).toContain("--id T-002=ID");
  await p.ok("journal", "resend", unapplied[1].file, "--id", "T-002=T-003");
  expect(await p.tasks()).toMatchObject([...OURS, { title: "Theirs", status: "cancelled" }]);

  await p.commit();
  await p.git("-C", "../other", "pull", "-q");
  expect((await p.there("bot")).stderr).toContain("rounds journal accept");
  expect((await p.there("journal", "accept")).stdout).not.toContain("not applied");
  expect((await p.there("task", "add", "Next")).stdout).toBe("T-004 created: Next");
});

test.each([
  ["accept", "Theirs", "Ours"],
  ["restore", "Ours", "Theirs"],
])("resolved to their side in git, %s settles it", async (verb, kept, listed) => {
  const p = await merging();
  await p.git("checkout", "--theirs", "system-agents/bot", "system-agents/tasks");
  await p.commit();
  await expectRefused(p);
  expect(await p.journalStatus()).toMatchObject({ kind: "diverged" });
  expect(await p.ok("journal", verb)).toContain(`task-create from user, "${listed}"`);
  await p.ok("bot");
  expect(await p.titles()).toEqual(["T-001 Base", `T-002 ${kept}`]);
});

test("in a rebase, where git swaps the sides, it says which was recorded here", async () => {
  const p = await merging();
  await p.git("merge", "--abort");
  await p.exec("git", ["rebase", "other"]);
  expect(await p.journalStatus()).toMatchObject({ kind: "conflict", recordedHere: "theirs" });
  await p.ok("journal", "keep", "theirs");
  await p.git("add", "-A");
  await p.git("-c", "core.editor=true", "rebase", "--continue");
  await p.ok("bot");
  expect(await p.tasks()).toMatchObject(OURS);
});

test("memory and checkpoints are written again from the side that is kept, with both sides' own notes", async () => {
  const p = await teamInGit();
  await p.git("clone", "-q", ".", "../other");
  for (const [side, folder] of Object.entries({ ours: ".", theirs: "../other" })) {
    const rounds = (...args) => p.roundsIn(folder, ...args);
    p.write(`${folder}/system-agents/memory/MEMORY.md`, `A note of ${side}\n`);
    await rounds("send", "--as", "alice", "--type", "memory", "--set", "topic=checkpoint", "--subject", `At ${side}`);
    await rounds("memory", "add", `Entry of ${side}`);
    await p.git("-C", folder, "add", "-A");
    await p.git("-C", folder, "commit", "-qm", side);
  }
  await p.exec("git", ["pull", "--no-rebase", "../other", "main"]);
  await p.ok("journal", "keep", "theirs");
  expect(p.read("system-agents/agents/alice/checkpoint.md")).toBe("At theirs\n");
  const index = p.read("system-agents/memory/MEMORY.md");
  expect(index.match(/(note|Entry) of \w+|^[<=>]{7}/gm)).toEqual(["note of ours", "note of theirs", "Entry of theirs"]);
});
