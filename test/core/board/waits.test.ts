import { expect, test } from "vitest";
import { played } from "./played.ts";

const chain = () => played([{}, { depends_on: ["T-001"] }, { depends_on: ["T-002"] }]);

test.each([
  ["pending", "waits for T-001", "waits for T-002"],
  ["in-progress", "waits for T-001", "waits for T-002"],
  ["done", undefined, "waits for T-002"],
  ["blocked", ...Array(2).fill("cannot start: it depends on T-001, which is blocked")],
  ["cancelled", ...Array(2).fill("cannot start: it depends on T-001, which is cancelled")],
])("behind a task that is %s", (status, next, further) => {
  const board = chain();
  board.set("T-001", status);
  expect([board.wait("T-002"), board.wait("T-003")]).toEqual([next, further]);
});

test("a dependency that is reported but has not passed its gates still holds", () => {
  const board = played([{ gates: ["check:test"] }, { assignee: "bob", depends_on: ["T-001"] }]);
  board.set("T-001", "done");
  expect(board.say("bob", "task-done", { ref: "T-002" })).toBe("T-002 waits for T-001");
});

test("an archived dependency counts as it ended", () => {
  const board = played([{}, {}]);
  board.set("T-001", "done");
  board.set("T-002", "cancelled");
  board.apply([{ kind: "tasks-archived", tasks: [...board.state.tasks.values()], work: [] }]);
  board.say("user", "task-create", { tasks: ["T-001", "T-002"].map((id) => ({ title: "Next", depends_on: [id] })) });
  expect([board.wait("T-003"), board.wait("T-004")]).toEqual([undefined, expect.stringContaining("cancelled")]);
});

test.each([
  ["pending", "waits for its subtask T-002"],
  ["done", "waits for its subtask T-003"],
  ["blocked", undefined],
  ["cancelled", undefined],
])("a parent waits for as long as a subtask can advance: the first is %s", (status, wait) => {
  const board = played([{}, { parent: "T-001" }, { parent: "T-001", depends_on: ["T-002"] }]);
  board.set("T-002", status);
  expect(board.wait("T-001")).toBe(wait);
});

test("cancelling takes the open subtasks along, and tells whoever made a task behind them", () => {
  const board = played([{}, { parent: "T-001" }, { parent: "T-002" }, { parent: "T-001" }]);
  board.set("T-004", "done");
  board.say("carol", "task-create", { tasks: [{ title: "Behind", depends_on: ["T-003"] }] });
  board.set("T-001", "cancelled");
  expect([...board.state.tasks.values()].map(({ status }) => status)).toEqual([
    "cancelled",
    "cancelled",
    "cancelled",
    "done",
    "pending",
  ]);
  expect(board.alerts("carol")).toEqual([expect.stringContaining("T-005 cannot start: T-003 was cancelled")]);
});

test.each([
  ["on itself", "T-001", { depends_on: ["T-001"] }, "T-001 → T-001"],
  ["through others", "T-001", { depends_on: ["T-003"] }, "T-001 → T-003 → T-002 → T-001"],
  ["as the subtask of its dependency", "T-002", { parent: "T-001" }, "T-002 → T-001 → T-002"],
  ["as its own parent", "T-003", { parent: "T-003" }, "T-003 → T-003"],
])("a cycle is refused by name: %s", (_, ref, links, cycle) => {
  const board = chain();
  const before = board.task(ref);
  expect(board.say("user", "task-update", { ref, ...links })).toContain(cycle);
  expect(board.task(ref)).toBe(before);
});

test("two ways to one task are no cycle", () => {
  expect(chain().say("user", "task-update", { ref: "T-003", depends_on: ["T-001", "T-002"] })).toBeUndefined();
});
