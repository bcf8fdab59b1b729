import { expect, test } from "vitest";
import { builtOn, withTheirWorkflows } from "../../../src/core/board/undo.ts";

test.each([
  ["dependents, however far", [{}, { depends_on: ["0"] }, { depends_on: ["1"] }, {}], ["1", "2"]],
  ["its parent, and what depends on that", [{ parent: "1" }, {}, { parent: "1" }, { depends_on: ["1"] }], ["1", "3"]],
  ["a task at its gates", [{}, { depends_on: ["0"], status: "in-review" }], ["1"]],
  ["no task that is still open", [{}, { depends_on: ["0"], status: "in-progress" }], []],
  ["nothing behind a cancelled task", [{ parent: "1" }, { status: "cancelled" }, { depends_on: ["1"] }], []],
])("an undo reopens %s", (_, links, reopened) => {
  const tasks = links.map((fields, n) => ({ id: String(n), status: "done", ...fields }));
  expect(builtOn(tasks, "0").map(({ id }) => id)).toEqual(reopened);
});

test("an undo of a temp brings its whole workflow out of the archive, and nothing else", () => {
  const tasks = [
    { id: "T-001", workflow: "flow" },
    { id: "T-002", workflow: "flow", stage: "plan", parent: "T-001" },
    { id: "T-003", workflow: "flow", stage: "each", parent: "T-001" },
    { id: "T-004", workflow: "flow", stage: "each", parent: "T-003" },
    { id: "T-005", workflow: "flow" },
    { id: "T-006" },
  ];
  expect(withTheirWorkflows(tasks, [tasks[3]])).toEqual(tasks.slice(0, 4));
});
