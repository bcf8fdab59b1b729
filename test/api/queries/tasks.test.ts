import { expect, test } from "vitest";
import { project } from "../../support/project.ts";

test("a task's subtasks and report include the archived ones, at every depth", async () => {
  const p = await project();
  const parts = Array.from({ length: 80 }, (_, n) => ({ title: `Part ${n}`, parent: "T-002" }));
  await p.ok("task", "add", "Whole");
  await p.ok("task", "add", "Half", "--parent", "T-001");
  await p.ok("send", "--type", "task-create", "--subject", "Parts", "--set", `tasks=${JSON.stringify(parts)}`);
  await p.ok("cancel", "T-001");
  expect((await p.json("task", "show", "T-003")).archived).toBe(true);

  const ids = (await p.tasks()).map(({ id }) => id);
  expect((await p.json("task", "show", "T-001")).subtasks).toEqual(["T-002"]);
  expect((await p.json("task", "show", "T-002")).subtasks).toEqual(ids.slice(2));
  expect((await p.json("report", "T-001")).tasks.map(({ id }) => id)).toEqual(ids.slice(1));
});

test("task add makes one task, even if its notes hold a list of tasks", async () => {
  const p = await project();
  const notes = "Port this playbook:\n\ntasks:\n- title: A\n- title: B";
  await p.ok("task", "add", "Whole", "--body", notes);
  expect(await p.tasks()).toMatchObject([{ title: "Whole", notes }]);
});
