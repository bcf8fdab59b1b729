import { expect, test } from "vitest";
import { act } from "../../../src/api/messages/act.ts";
import { readGoalFile } from "../../../src/api/plans/goal-file.ts";
import { goalTask } from "../../../src/api/run/goal.ts";
import { loadState } from "../../../src/store/journal/history.ts";
import { openWorkspace } from "../../../src/store/workspace.ts";
import { project, REPORT, script } from "../../support/project.ts";
import { useEnv } from "../../support/use-env.ts";

async function setUp(agents = { alice: script("true"), rita: { permissions: "read-only" } }) {
  const p = await project({ agents });
  useEnv(p.env);
  const workspace = openWorkspace(p.workspace);
  const tasks = () => [...loadState(workspace).state.tasks.values()];
  const user = (fields) => act(workspace, { name: "user", vouched: true }, { subject: "Note", ...fields });
  return {
    tasks,
    user,
    finish: (ref) => user({ type: "task-done", ref }),
    board: () => tasks().map(({ id, title, status, depends_on = [] }) => [id, title, status, ...depends_on].join(" ")),
    run(text, more = {}) {
      p.write("todo.md", text);
      return goalTask(workspace, { text: "", file: readGoalFile(p.at("todo.md")), ...more }).then(({ id }) => id);
    },
  };
}

test("a plan is one goal with subtasks, and running it again brings the board in line with the file", async () => {
  const { run, board, tasks, finish } = await setUp();
  const plan = "# Export\n- [ ] One\n- [ ] Two\n- [ ] Three\n  - in CSV\n";
  expect([await run(plan), await run(plan)]).toEqual(["T-001", "T-001"]);
  expect(tasks().map(({ parent, assignee }) => `${parent} ${assignee}`)).toEqual([
    "undefined alice",
    ...Array(3).fill("T-001 alice"),
  ]);

  await finish("T-002");
  await run("# Export\n- [ ] One\n- [ ] New\n- [ ] Three\n  - in JSON\n");
  expect(board()).toEqual([
    "T-001 Export pending",
    "T-002 One done",
    "T-003 Two cancelled T-002",
    "T-004 Three pending T-005",
    "T-005 New pending T-002",
  ]);
  expect(tasks()[3].notes).toMatch(/^- in JSON/);
});

test("a finished plan is left alone, until it has a new item", async () => {
  const { run, board, finish } = await setUp();
  await run("# Export\n- [ ] One\n");
  for (const id of ["T-002", "T-001"]) await finish(id);
  await run("# Export\n- [ ] One\n");
  expect(board()).toEqual(["T-001 Export done", "T-002 One done"]);
  expect(await run("# Export\n- [x] One\n- [ ] Two\n")).toBe("T-001");
  expect(board().map((line) => line.replace(/in-progress/, "pending"))).toEqual([
    "T-001 Export pending",
    "T-002 One done",
    "T-003 Two pending",
  ]);
});

test("items that were done and archived are not made again", async () => {
  const { run, tasks, user } = await setUp();
  const items = Array.from({ length: 52 }, (_, n) => ({ id: n + 1, title: `Step ${n + 1}` }));
  await run(JSON.stringify({ tasks: items }));
  for (const n of [...items.map(({ id }) => id + 1), 1]) await user({ type: "task-done", ref: `T-${n}` });
  expect(tasks().length).toBeLessThan(50);
  await run(JSON.stringify({ tasks: [...items, { id: 99, title: "Last" }] }));
  expect(tasks().flatMap(({ status, parent, title }) => (status !== "done" && parent ? [title] : []))).toEqual([
    "Last",
  ]);
});

test.each([
  ["its end is cut", "# Tidy\n\nRename.\n\nDrop the table.", "# Tidy\n\nRename."],
  ["it is cut at a rule", "# Tidy\n\nRename.\n\n---\n\nDrop the table.", "# Tidy\n\nRename."],
  ["only its title is left", "Tidy\n\nDrop the table.", "Tidy"],
  ["its title is edited", "# Drop the table\n\nRename all of the helpers.", "# Tidy\n\nRename all of the helpers."],
])("a goal file never runs with its old text when %s", async (_, before, after) => {
  const { run, tasks, user } = await setUp();
  await run(before);
  await user({ type: "task-update", ref: "T-001", body: "Half way." });
  expect(await run(before)).toBe("T-001");
  expect(await run(after)).toBe("T-001");
  expect(tasks()).toMatchObject([{ title: "Tidy" }]);
  expect(JSON.stringify(tasks())).not.toContain("Drop the table");
});

test("a file that now holds other work gives a goal of its own", async () => {
  const { run } = await setUp();
  await run("# Tidy\n\nRename the helpers.");
  expect(await run("# Dark mode\n\nAdd a switch.")).toBe("T-002");
});

test("a plan's path without --file is not taken as the goal's words", async () => {
  const p = await project({ agents: { alice: script(REPORT) }, files: { "my plan.md": "- [ ] One\n" } });
  const refused = await p.rounds("run", "my plan.md");
  expect(refused).toMatchObject({ exitCode: 2, all: expect.stringContaining("rounds run --file 'my plan.md'") });
  expect(await p.tasks()).toEqual([]);
  expect(await p.ok("run", "Shorten", "my plan.md")).toContain("Goal: T-001");
});

test("--dry-run shows the split, and the run does the items in order", async () => {
  const alice = script(`echo "$ROUNDS_TASK" >> order.txt; ${REPORT}`);
  const p = await project({ agents: { alice }, files: { "todo.md": "- [ ] One\n- [x] Old\n- [ ] Two\n" } });
  const shown = await p.ok("run", "--file", "todo.md", "--dry-run");
  expect(shown).toContain("todo.md is read as a checklist: 2 new tasks, 1 item left out");
  expect(shown).toMatch(/T-003 +alice +after T-002 +Two/);
  expect(await p.tasks()).toEqual([]);
  await p.ok("run", "--file", "todo.md");
  expect(p.read("order.txt")).toBe("T-002\nT-003\nT-001\n");
});

test("a plan's goal has the file's prose, without its title or the headings that stood only over items", async () => {
  const { run, tasks } = await setUp();
  await run("# Export\nNo new library.\n## Tasks\n- [ ] One\n## Notes\n### Format\nUse CSV.\n");
  expect(tasks()[0].notes).toMatch(
    /^This is the plan in todo.md[^\n]*\n\nNo new library.\n## Notes\n### Format\nUse CSV.$/,
  );
});
