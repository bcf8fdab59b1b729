import { expect, test } from "vitest";
import { world } from "../world.ts";

test("a batch takes the header's defaults, and its items name each other by key", () => {
  const tasks = [
    { title: "UI", depends_on: ["api"] },
    { title: "API", key: "api", assignee: "bob" },
  ];
  const w = world().create("alice", { assignee: "alice", priority: "high", tasks });
  expect([...w.state.tasks.values()]).toMatchObject([
    { id: "T-001", assignee: "alice", priority: "high", depends_on: ["T-002"] },
    { id: "T-002", assignee: "bob", priority: "high" },
  ]);
  expect(w.update("alice", "api", { priority: "low" })).toBeUndefined();
  expect(w.update("bob", "api", { priority: "low" })).toBe("there is no task api");
});

test.each([
  [{ subject: " " }, "a task needs a title"],
  [{ assignee: "alise" }, 'Did you mean "alice"?'],
  [{ assignee: "recruiter" }, "the recruiter takes no tasks"],
  [{ assignee: "alice-t9" }, "exists for one task"],
  [{ gates: ["review:alice-t9"] }, "exists for one task"],
  [{ assignee: "bob", gates: ["review:bob"] }, "cannot review their own task"],
  [{ gates: ["check:deploy"] }, 'there is no check "deploy"'],
  [{ depends_on: ["T-009"] }, 'there is no task or key "T-009"'],
  [{ outputs: [".git/config"] }, "not a path among the project's files"],
  [{ result_schema: { type: "thing" } }, "not a JSON Schema"],
])("%j is refused", (fields, reason) => {
  const w = world();
  expect(w.send("alice", { type: "task-create", ...fields })).toContain(reason);
  expect(w.state.nextTask).toBe(1);
});

test("the sound items of a batch are made with ids in a row, and the sender is told of the rest", () => {
  const w = world().create("alice", {
    tasks: [
      { title: "Bad", key: "bad", assignee: "nobody-here" },
      { title: "Follower", depends_on: ["bad"] },
      { title: "A", key: "a", depends_on: ["b"] },
      { title: "B", key: "b", depends_on: ["a"] },
      { title: "Good" },
    ],
  });
  expect([...w.state.tasks.values()]).toMatchObject([{ id: "T-001", title: "Good" }]);
  expect(w.notices("alice").join("\n")).toMatch(/"Follower" was not made: it needs "Bad".*A → B → A/s);
});

test("the refusal of a long loop stays short", () => {
  const tasks = Array.from({ length: 200 }, (_, n) => ({
    title: "x".repeat(500),
    key: `k${n}`,
    depends_on: [`k${(n + 1) % 200}`],
  }));
  expect(world().send("alice", { type: "task-create", tasks }).length / 200).toBeLessThan(700);
});

test("a subtask serves its parent's goal", () => {
  const w = world()
    .create("user", { subject: "Ship", goal: "Ship", assignee: "lead" })
    .create("lead", { parent: "T-001" });
  expect([w.task("T-002").goal, w.state.work.get("T-002").root]).toEqual(["Ship", "T-001"]);
});
