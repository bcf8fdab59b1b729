import { expect, test } from "vitest";
import { absenceOf, collisions, notTaken } from "../../../src/core/schedule/availability.ts";
import { NOW, situation } from "./situation.ts";

test.each([
  ["alice", {}, undefined],
  ["alice", { away: ["alice"] }, "away"],
  ["carol", { paused: { claude: NOW + 1 } }, "paused"],
  ["bob", { paused: { claude: NOW + 1 } }, undefined],
  ["dave", {}, "manual"],
  ["dave", { attended: true }, undefined],
])("%s with %j is absent: %s", (agent, given, kind) => {
  expect(absenceOf(situation(given), { agent, kind: "execute" })?.kind).toBe(kind);
});

test("failing plan turns keep an agent from planning, and not from its tasks", () => {
  const failing = situation();
  failing.state.agents.set("alice", { failures: 3 });
  const kinds = ["plan", "execute"].map((kind) => absenceOf(failing, { agent: "alice", kind })?.kind);
  expect(kinds).toEqual(["failing", undefined]);
});

const own = (...tasks) => tasks.map((task) => ({ agent: "alice", task }));

test.each([
  ["another task", own("T-001"), "execute", 1],
  ["the same task", own("T-009"), "execute", 0],
  ["a turn by hand on no task", own(undefined), "execute", 0],
  ["three tasks", own("T-001", "T-002", "T-003"), "execute", 0],
  ["three tasks", own("T-001", "T-002", "T-003"), "review", 1],
])("after %s (%j), a %s turn is left %i times", (_, taken, kind, left) => {
  expect(notTaken(situation({ taken }).state, [{ agent: "alice", kind, task: "T-009" }])).toHaveLength(left);
});

test.each([
  ["the same agent", { parallel: 2 }, { agent: "alice", task: "T-002" }, true],
  ["the same task", { parallel: 2 }, { agent: "bob", task: "T-001" }, true],
  ["a task at its gate", { parallel: 2, gating: ["T-002"] }, { agent: "bob", task: "T-002" }, true],
  ["another worktree", { parallel: 2 }, { agent: "bob", task: "T-002" }, false],
  ["the project's folder", {}, { agent: "bob", task: "T-002" }, true],
  ["a plan turn", {}, { agent: "bob" }, false],
])("beside a turn in place: %s", (_, given, job, collides) => {
  const live = [{ agent: "alice", task: "T-001", place: "in-place" }];
  expect(collisions(situation({ tasks: ["alice", "bob"], live, ...given }))(job)).toBe(collides);
});
