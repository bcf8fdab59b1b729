import { existsSync, symlinkSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { ADD_FILE, add, author, briefings, filesOn, pauseAt, paused, statuses } from "../../engine/work.ts";
import { project } from "../../support/project.ts";
import { scene } from "../../support/scene.ts";

const LINES = "1\n2\n3\n4\n5\n6\n7\n";
const edit = (from, to) => `sed 's/^${from}$/${to}/' a.txt > new && mv new a.txt`;

/** T-001 edits a line and adds a file, T-002 depends on it, and T-003 does not. */
async function threeTasks(...flags) {
  const agents = { alice: author(`${edit(1, "one")}; ${ADD_FILE}`), bob: author(ADD_FILE) };
  const p = await project({ git: true, files: { "a.txt": LINES }, agents });
  await add(p, "Edit", "alice");
  await add(p, "Build on it", "bob", "--depends-on", "T-001");
  await add(p, "Other", "bob");
  await p.ok("run", ...flags);
  return p;
}

const inPlace = scene(() => threeTasks());
const isolated = scene(() => threeTasks("--isolate"));

test.each([
  ["in place", inPlace],
  ["after its goal was landed", isolated],
])("%s: the user's edits stay, dependents reopen and the author is told", async (_, finished) => {
  const p = await finished();
  if (finished === isolated) await p.ok("land", "--yes");
  const head = await p.git("rev-parse", "HEAD");
  p.write("a.txt", p.read("a.txt").replace("7", "mine"));
  expect(await p.ok("undo", "T-001", "Wrong line", "--yes")).toMatch(/T-001 is undone.*a\.txt.*Reopened.*T-002/s);
  expect([p.read("a.txt"), existsSync(p.at("T-001.txt")), p.read("T-002.txt")]).toEqual([
    LINES.replace("7", "mine"),
    false,
    "bob\n",
  ]);
  expect([await statuses(p), await p.git("rev-parse", "HEAD")]).toEqual([["pending", "pending", "done"], head]);
  expect((await p.rounds("undo", "T-001")).stderr).toContain("no change on record");
  await p.ok("run", "--take-changes");
  expect(briefings(p, "alice")[1]).toMatch(/undid.*Wrong line/s);
  expect(briefings(p, "bob").at(-1)).toContain("undid T-001");
  expect([await statuses(p), p.read("T-001.txt")]).toEqual([["done", "done", "done"], "alice\n"]);
});

test("on a goal's branch it is one more commit, and the task lands again", async () => {
  const p = await isolated();
  expect(await p.ok("undo", "T-001")).toContain("undone on rounds/work");
  expect(await filesOn(p, "rounds/work")).toEqual(["T-002.txt", "T-003.txt"]);
  expect((await p.tasks())[0].commit).toBeUndefined();
  await p.ok("run");
  expect(await filesOn(p, "rounds/work")).toEqual(["T-001.txt", "T-002.txt", "T-003.txt", "a.txt"]);
  expect([await statuses(p), p.read("a.txt")]).toEqual([["done", "done", "done"], LINES]);
});

test("when the user has changed the same line, nothing is undone", async () => {
  const p = await inPlace();
  p.write("a.txt", p.read("a.txt").replace("one", "mine"));
  const { exitCode, stderr } = await p.rounds("undo", "T-001");
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/Nothing was undone.*a\.txt/)]);
  expect([await statuses(p), p.read("T-001.txt")]).toEqual([["done", "done", "done"], "alice\n"]);
});

test("it waits for a live run, and a cancelled task stays cancelled", async () => {
  const p = await project({ git: true, agents: { alice: author(`${ADD_FILE}; ${pauseAt("turn")}`) } });
  await add(p, "Add", "alice");
  const run = p.rounds("run");
  await paused(p, "turn");
  expect((await p.rounds("undo", "T-001")).stderr).toContain("rounds stop");
  await p.ok("cancel", "T-001");
  await run;
  await p.ok("undo", "T-001", "--yes");
  expect([await statuses(p), existsSync(p.at("T-001.txt"))]).toEqual([["cancelled"], false]);
});

test("an archived task comes back to the board", async () => {
  const p = await inPlace();
  const tasks = Array.from({ length: 60 }, (_, n) => ({ title: `Part ${n}`, parent: "T-004" }));
  await add(p, "Filler", "bob");
  await p.ok("send", "--type", "task-create", "--subject", "Parts", "--set", `tasks=${JSON.stringify(tasks)}`);
  await p.ok("cancel", "T-004");
  expect((await p.json("task", "show", "T-002")).archived).toBe(true);
  await p.ok("undo", "T-001", "--yes");
  expect((await statuses(p)).slice(0, 4)).toEqual(["pending", "pending", "done", "cancelled"]);
  await p.ok("run");
  await p.ok("verify");
  expect(p.read("T-001.txt")).toBe("alice\n");
});

test("in place it asks first, as the user may have written some of it, and names the copies", async () => {
  const p = await project({ git: true, agents: { alice: author(`${ADD_FILE}; ${pauseAt("turn")}`) } });
  await add(p, "Add", "alice");
  const run = p.rounds("run");
  const goOn = await paused(p, "turn");
  p.write("mine.md", "my afternoon");
  goOn();
  await run;
  expect(await p.rounds("undo", "T-001")).toMatchObject({
    exitCode: 3,
    all: expect.stringMatching(/mine\.md.*--yes/s),
  });
  expect(await statuses(p)).toEqual(["done"]);
  const copies = /kept as it was in (.*)/.exec(await p.ok("undo", "T-001", "--yes"))[1];
  expect([existsSync(p.at("mine.md")), p.read(`${copies}/mine.md`)]).toEqual([false, "my afternoon"]);
});

test("what the user pulls during a turn, or writes after a crash, is not the task's", async () => {
  const p = await project({ git: true, agents: { alice: author(`${ADD_FILE}; ${pauseAt("turn")}`) } });
  await add(p, "Add", "alice");
  const run = p.start(["run"]);
  await paused(p, "turn");
  p.write("pulled.txt", "");
  await p.git("add", "pulled.txt");
  await p.git("commit", "-qm", "A colleague's");
  run.kill("SIGKILL");
  await run;
  await setTimeout(2600);
  p.write("later.txt", "");
  await p.ok("undo", "T-001", "--yes");
  expect(["T-001.txt", "pulled.txt", "later.txt"].map((file) => existsSync(p.at(file)))).toEqual([false, true, true]);
});

test("what the user commits during a turn stays theirs when a stash keeps that turn from ending", async () => {
  const p = await project({ git: true, agents: { alice: author(`${ADD_FILE}; ${pauseAt("turn")}`) } });
  await add(p, "Add", "alice");
  const run = p.rounds("run");
  const goOn = await paused(p, "turn");
  p.write("mine.txt", "");
  await p.git("add", "mine.txt");
  await p.git("commit", "-qm", "Mine");
  await p.git("stash", "-q");
  goOn();
  expect((await run).all).toContain("rounds journal");
  await p.ok("journal", "restore");
  await p.ok("undo", "T-001", "--yes");
  expect(["T-001.txt", "mine.txt"].map((file) => existsSync(p.at(file)))).toEqual([false, true]);
});

test("a path to keep is honoured through a link, and refused if it is mistyped or on a branch", async () => {
  const [p, onBranch] = [await inPlace(), await isolated()];
  expect((await onBranch.rounds("undo", "T-001", "--keep", "a.txt")).stderr).toContain("is on a branch");
  expect((await p.rounds("undo", "T-001", "--yes", "--keep", "T-01.txt")).stderr).toMatch(/no .*T-01.txt to keep/);
  symlinkSync(p.at("."), p.at(".git/link"));
  await p.ok("undo", "T-001", "--yes", "--keep", p.at(".git/link/T-001.txt"));
  expect([p.read("a.txt"), p.read("T-001.txt")]).toEqual([LINES, "alice\n"]);
});

test.each([
  ["squash merge", "git merge --squash rounds/work; git commit -m Squashed"],
  [
    "rebase",
    "git switch -c new; echo > new.txt; git add new.txt; git commit -m New; git cherry-pick ..rounds/work; git branch -D rounds/work",
  ],
])("after the user's own %s it counts as landed, and is undone in their files", async (_, commands) => {
  const p = await isolated();
  expect(await p.exec("sh", ["-ec", commands])).toMatchObject({ exitCode: 0 });
  expect((await p.json("report", "T-001")).where).toEqual({ kind: "landed" });
  await p.ok("undo", "T-001");
  expect([p.read("a.txt"), existsSync(p.at("T-001.txt"))]).toEqual([LINES, false]);
});
