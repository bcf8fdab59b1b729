import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FIRST_TIME, pauseAt, paused } from "../engine/work.ts";
import { watchingRun } from "../support/pooled.ts";
import { project, REPORT, script, until } from "../support/project.ts";

const manual = { provider: "manual" };
const team = (more = {}) => project({ git: true, agents: { ann: manual, ben: manual }, ...more });
const report = (p, agent, task) => p.ok("send", "--as", agent, "--type", "task-done", "--ref", task, "--subject", "ok");
const BY_HAND = `${REPORT}; rounds end-turn`;
const folderIn = (briefing) => /^Work in (.*)\.$/m.exec(briefing)[1];
const filesOf = async (p, task) => (await p.ok("task", "show", task, "--diff")).match(/(?<=^\+\+\+ b\/).*/gm);

test("with no run live, a turn's change reaches its reviewer and can be undone", async () => {
  const p = await team();
  await p.ok("task", "add", "Greet", "--assignee", "ann", "--gate", "review:ben");
  p.write("mine.txt", "the user's\n");
  await p.ok("brief", "ann");
  p.write("a.txt", "hello\n");
  await p.ok("brief", "ann");
  p.write("b.txt", "world\n");
  await report(p, "ann", "T-001");
  expect(await p.ok("end-turn", "ann")).toContain("`rounds run`");

  const review = await p.ok("brief", "ben");
  expect(review).toMatch(/> \+hello.*> \+world/s);
  expect(review).not.toMatch(/mine\.txt|ends the turn/);
  await p.ok("undo", "T-001", "--yes");
  expect(["a.txt", "b.txt", "mine.txt"].filter((file) => existsSync(p.at(file)))).toEqual(["mine.txt"]);
  await p.ok("verify");
});

test("reading the briefing again shows new mail, and writes nothing to the journal", async () => {
  const p = await team();
  await p.ok("task", "add", "Greet", "--assignee", "ann");
  await p.ok("brief", "ann");
  await p.ok("send", "--as", "ben", "--to", "ann", "--subject", "Say it in Welsh");
  const journal = () => readFileSync(p.at("system-agents/bot/journal.jsonl"), "utf8");
  const before = journal();
  expect(await p.ok("brief", "ann")).toContain("Say it in Welsh");
  expect(journal()).toBe(before);
});

test("what other turns change meanwhile is not counted as its own", async () => {
  const p = await team({ agents: { ann: manual, ben: manual, cat: script(`echo c > c.txt; ${REPORT}`) } });
  for (const name of ["ann", "ben", "cat"]) await p.ok("task", "add", name, "--assignee", name);
  await p.ok("brief", "ann");
  await p.ok("brief", "ben");
  await p.rounds("run");
  p.write("b.txt", "b\n");
  await p.ok("end-turn", "ben");
  p.write("a.txt", "a\n");
  await p.ok("end-turn", "ann");
  expect(await Promise.all(["1", "2", "3"].map((id) => filesOf(p, id)))).toEqual([["a.txt"], ["b.txt"], ["c.txt"]]);
});

test("two tasks in one turn keep their changes apart", async () => {
  const p = await team();
  for (const id of ["1", "2"]) await p.ok("task", "add", id, "--assignee", "ann");
  for (const id of ["1", "2"]) {
    await p.ok("brief", "ann");
    p.write(`${id}.txt`, id);
    await report(p, "ann", id);
  }
  await p.ok("end-turn", "ann");
  expect([await filesOf(p, "1"), await filesOf(p, "2")]).toEqual([["1.txt"], ["2.txt"]]);
});

test("isolated work is never sent to the user's checkout", async () => {
  const p = await team({ config: "isolate: true" });
  await p.ok("task", "add", "Greet", "--assignee", "ann");
  writeFileSync(join(folderIn(await p.ok("brief", "ann")), "a.txt"), "a\n");
  await report(p, "ann", "T-001");
  await p.ok("end-turn", "ann");
  await p.ok("run");
  expect([existsSync(p.at("a.txt")), await p.git("show", "rounds/work:a.txt")]).toEqual([false, "a"]);
});

test("a briefing waits for the folder that a live run is setting up, and the run sees the end at once", async () => {
  const p = await team({ config: { isolate: true, setup: `${pauseAt("setup")}; touch "$HOME/ready"` } });
  await p.ok("task", "add", "Greet", "--assignee", "ann");
  const stop = watchingRun(p);
  const goOn = await paused(p, "setup");
  const briefing = p.ok("brief", "ann");
  goOn();
  expect([existsSync(folderIn(await briefing)), existsSync(join(p.home, "ready"))]).toEqual([true, true]);
  await report(p, "ann", "T-001");
  await p.ok("end-turn", "ann");
  expect(p.events("turn-ended")).toMatchObject([{ result: "finished" }]);
  await stop();
});

test("reading a model's briefing costs it no turn, and makes the user's edits no task's", async () => {
  const p = await team({ agents: { cat: script(`echo c > c.txt; ${REPORT}`) } });
  await p.ok("task", "add", "Greet", "--assignee", "cat");
  await p.ok("brief", "cat");
  p.write("mine.txt", "the user's\n");
  await p.ok("run");
  expect([await filesOf(p, "T-001"), p.events("turn-ended").length]).toEqual([["c.txt"], 1]);
});

test("what the user changes while taking over a turn meets the gates", async () => {
  const cat = script(
    `if rm "$HOME/by-hand"; then echo BUG > code.txt; elif ${FIRST_TIME}; then ${pauseAt("turn")}; else ${REPORT}; fi`,
  );
  const config = { checks: { test: "! grep -s BUG code.txt" }, gates: ["check:test"], limits: { attempts: 1 } };
  const p = await team({ agents: { cat }, config });
  await p.ok("task", "add", "Greet", "--assignee", "cat");
  const stop = watchingRun(p);
  await paused(p, "turn");
  await p.ok("stop", "cat");
  writeFileSync(join(p.home, "by-hand"), "");

  await p.ok("turn", "cat");
  await until(() => p.events("gate-judged").length > 0);
  expect(p.events("gate-judged")).toMatchObject([{ verdict: "failed" }]);
  await stop();
});

test("rounds turn keeps to a task's inputs, and keeps nothing that a reviewer leaves", async () => {
  const agents = { cat: script(`ls > seen.txt; ${BY_HAND}`), dog: script("echo d > stray.txt") };
  const p = await team({ agents, config: "isolate: true", files: { "in.txt": "", "other.txt": "" } });
  await p.ok(
    "task",
    "add",
    "List",
    "--assignee",
    "cat",
    "--gate",
    "review:dog",
    "--set",
    "inputs=in.txt",
    "--set",
    "outputs=seen.txt",
  );
  await p.ok("turn", "cat");
  await p.ok("turn", "dog");
  expect(await filesOf(p, "T-001")).toEqual(["seen.txt"]);
  expect(await p.git("show", "rounds/task/T-001:seen.txt")).toBe("in.txt\nseen.txt");
  expect(["seen.txt", "stray.txt"].filter((file) => existsSync(p.at(file)))).toEqual([]);
});

test("the commands that a briefing lists can order subtasks, and hold a task for a question", async () => {
  const p = await team();
  await p.ok("task", "add", "Ship", "--assignee", "ann");
  const text = await p.ok("brief", "ann");
  expect(text).toMatch(/--set key=.*--set depends_on=/);
  const create = ["send", "--as", "ann", "--type", "task-create", "--set", "assignee=ben", "--subject"];
  await p.ok(...create, "API", "--set", "key=api");
  await p.ok(...create, "Page", "--set", "depends_on=api");
  expect(await p.exec("sh", ["-c", /rounds send .*--type request.*/.exec(text)[0]])).toMatchObject({ exitCode: 0 });
  await p.ok("bot");
  expect((await p.tasks())[2].depends_on).toEqual(["T-002"]);
  expect(await p.ok("brief", "ann")).toContain("No turn of yours is due.");
});

test("a report that lacks --as says whose it is", async () => {
  const p = await team();
  await p.ok("task", "add", "Greet", "--assignee", "ann");
  expect(await p.ok("send", "--type", "task-done", "--ref", "1", "--subject", "ok")).toContain("from the user");
});

test("a task whose work is on a branch is not briefed for the project's folder", async () => {
  const p = await team({ agents: { cat: script("echo c > c.txt") } });
  await p.ok("task", "add", "Greet", "--assignee", "cat");
  await p.ok("run", "--isolate", "--rounds", "1");
  expect(readFileSync(join(folderIn(await p.ok("brief", "cat")), "c.txt"), "utf8")).toBe("c\n");
});

test("a turn keeps to the goal and the isolation of the run that waits for it", async () => {
  const p = await team();
  await p.ok("task", "add", "Older", "--assignee", "ann");
  expect((await p.rounds("run", "Newer", "--to", "ann", "--isolate")).stdout).toContain("rounds run T-002 --isolate");
  expect(await p.ok("brief", "ann")).toMatch(/execute: ann, T-002.*Work in .*worktrees/s);
  await p.ok("cancel", "T-002");
  expect(await p.ok("brief", "ann")).toContain("execute: ann, T-001");
});

test("the giver of a task ends its turn before the next assignee's begins", async () => {
  const p = await team();
  await p.ok("task", "add", "Greet", "--assignee", "ann");
  const stop = watchingRun(p);
  await until(() => p.events("turn-started").length > 0);
  await p.ok(
    "send",
    "--as",
    "ann",
    "--type",
    "task-update",
    "--ref",
    "1",
    "--subject",
    "Yours",
    "--set",
    "assignee=ben",
  );
  await p.ok("end-turn", "ann", "--checkpoint", "Half done");
  const text = await until(async () => (await p.rounds("brief", "ben")).stdout);
  expect(text).toMatch(/Handed over from ann.*Half done/s);
  expect(p.events("turn-ended")).toMatchObject([{ end: { outcome: { kind: "exited" } } }]);
  await stop();
});

test("what rounds turn changes in place is its task's", async () => {
  const p = await team({ agents: { cat: script("echo c > c.txt") } });
  await p.ok("task", "add", "Greet", "--assignee", "cat");
  await p.ok("turn", "cat");
  expect(await filesOf(p, "T-001")).toEqual(["c.txt"]);
});
