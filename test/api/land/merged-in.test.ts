// What a task has merged in from elsewhere is not its change.
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { project, REPORT, script } from "../../support/project.ts";
import { scene } from "../../support/scene.ts";

const APPROVE = 'rounds send --type task-review --ref "$ROUNDS_TASK" --subject Fine --set verdict=approve';
const testOf = (name) => `require("node:test")("${name}", () => {});\n`;
const changedIn = (diff) => [...diff.matchAll(/diff --git a\/(\S+)/g)].map(([, file]) => file);

/** The user deletes a test, adds a file and edits the goal's file. A revision merges that, and resolves the conflict. */
const revised = scene(async () => {
  const p = await project({
    git: true,
    inPlace: false,
    files: { "title.txt": "old\n", "test/a.test.js": testOf("stays"), "test/b.test.js": testOf("goes") },
    config: { checks: { test: "node --test" }, goal_gates: ["review:bob"] },
    agents: {
      alice: script(`if [ -e mine.txt ]; then echo both; else echo agent; fi > title.txt; ${REPORT}`),
      bob: script(`cat > "$HOME/review"; ${APPROVE}`),
    },
  });
  await p.ok("run", "Change the title", "--to", "alice");
  p.write("mine.txt", "mine\n");
  p.write("title.txt", "user\n");
  await p.git("rm", "-q", "test/b.test.js");
  await p.git("add", "mine.txt", "title.txt");
  await p.git("commit", "-qm", "Mine");
  await p.ok("revise", "T-001", "Resolve it", "--merge", "main");
  return p;
});

test("it is in no diff, and a test that the user deleted is not held against the goal", async () => {
  const p = await revised();
  const diffs = [
    await p.ok("report", "--diff"),
    await p.ok("task", "show", "T-001", "--diff"),
    p.read("../home/review"),
  ];
  expect(diffs.map(changedIn)).toEqual([["title.txt"], ["title.txt"], ["title.txt"]]);
  expect(diffs[0]).toContain("-user\n+both");
  expect(await p.tasks()).toMatchObject([{ status: "done", proof: "verified" }]);
});

test.each([
  ["before", ["undo", "land"]],
  ["after", ["land", "undo"]],
])("an undo %s the landing keeps the user's commits", async (_, steps) => {
  const p = await revised();
  for (const step of steps) await p.rounds(step, "T-001", "--yes");
  expect([p.read("title.txt"), p.read("mine.txt"), existsSync(p.at("test/b.test.js"))]).toEqual([
    "user\n",
    "mine\n",
    false,
  ]);
  expect(await p.tasks()).toMatchObject([{ status: "pending" }]);
});

test("undo says where a task's commit is, or that no branch has it", async () => {
  const p = await revised();
  await p.git("branch", "-m", "rounds/T-001", "feature");
  expect((await p.rounds("undo", "T-001")).stderr).toContain("git switch feature");
  await p.git("branch", "-D", "feature");
  expect((await p.rounds("undo", "T-001")).stderr).toContain("rounds task update T-001 --status pending");
});

test("a task's diff leaves out the work of another goal that it depends on", async () => {
  const p = await project({
    git: true,
    inPlace: false,
    agents: { alice: script(`echo > "$ROUNDS_TASK.txt"; ${REPORT}`) },
  });
  await p.ok("run", "First");
  await p.ok("task", "add", "Second", "--assignee", "alice", "--depends-on", "T-001");
  await p.ok("run");
  expect(changedIn(await p.ok("task", "show", "T-002", "--diff"))).toEqual(["T-002.txt"]);
});
