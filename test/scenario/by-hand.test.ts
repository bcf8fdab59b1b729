import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { project, REPORT, script, until } from "../support/project.ts";

const manual = { provider: "manual" };
const team = (more = {}) => project({ git: true, agents: { ann: manual, ben: manual }, ...more });
const report = (p, agent, task) => p.ok("send", "--as", agent, "--type", "task-done", "--ref", task, "--subject", "ok");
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
  await p.ok("undo", "T-001");
  expect(["a.txt", "b.txt", "mine.txt"].filter((file) => existsSync(p.at(file)))).toEqual(["mine.txt"]);
  await p.ok("verify");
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
  expect(await p.rounds("brief", "ann")).toMatchObject({
    exitCode: 3,
    stdout: "",
    stderr: expect.stringContaining("`rounds run --detach`"),
  });
  p.start(["run", "--watch"]);
  expect(await until(async () => (await p.rounds("brief", "ann")).stdout)).toMatch(/Work in .*worktrees/);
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
  expect(await p.ok("brief", "cat")).toContain("Work in the worktree that `rounds turn cat` opens.");
});

test("a turn keeps to the goal and the isolation of the run that waits for it", async () => {
  const p = await team();
  await p.ok("task", "add", "Older", "--assignee", "ann");
  expect((await p.rounds("run", "Newer", "--to", "ann", "--isolate")).stdout).toContain("rounds run T-002 --isolate");
  expect((await p.rounds("brief", "ann")).stderr).toMatch(/^T-002 .*`rounds run T-002 --isolate --detach`/);
  await p.ok("cancel", "T-002");
  expect(await p.ok("brief", "ann")).toContain("execute: ann, T-001");
});

test("the giver of a task ends its turn before the next assignee's begins", async () => {
  const p = await team();
  await p.ok("task", "add", "Greet", "--assignee", "ann");
  p.start(["run", "--watch"]);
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
});

test("what rounds turn changes in place is its task's", async () => {
  const p = await team({ agents: { cat: script("echo c > c.txt") } });
  await p.ok("task", "add", "Greet", "--assignee", "cat");
  await p.ok("turn", "cat");
  expect(await filesOf(p, "T-001")).toEqual(["c.txt"]);
});
