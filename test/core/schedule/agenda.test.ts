import { expect, test } from "vitest";
import { agendaOf } from "../../../src/core/schedule/agenda.ts";
import { world } from "../board/world.ts";

const owed = ({ state }) => {
  const { plans, work } = agendaOf(state);
  return [...plans, ...work].map(({ agent, kind, task = "" }) => `${agent} ${kind} ${task}`.trim());
};
const alices = (w, more) => w.create("user", { assignee: "alice", ...more });

test.each([
  ["nothing", (w) => w, []],
  ["mail", (w) => w.must("alice", { to: "bob" }), ["bob plan"]],
  ["a broadcast", (w) => w.must("alice", {}), []],
  ["mail for one who has a task", (w) => alices(w).must("bob", { to: "alice" }), ["alice execute T-001"]],
  ["priorities", (w) => alices(alices(w), { priority: "high" }), ["alice execute T-002", "alice execute T-001"]],
  ["a dependency", (w) => alices(alices(w), { depends_on: ["T-001"] }), ["alice execute T-001"]],
  ["a subtask", (w) => alices(w).create("alice", { assignee: "bob", parent: "T-001" }), ["bob execute T-002"]],
  ["a question", (w) => alices(w).must("alice", { type: "request", ref: "T-001" }), []],
  ["a report", (w) => alices(w, { gates: ["review:bob"] }).done("T-001"), ["bob review T-001"]],
  ["an unassigned task", (w) => w.create("user", { gates: ["review:bob"] }), ["lead plan", "alice plan", "solo plan"]],
  ["a block", (w) => alices(w).must("alice", { type: "task-update", ref: "T-001", status: "blocked" }), ["lead plan"]],
  ["a refusal", (w) => w.send("solo", { type: "task-done", ref: "T-009" }) && w, ["solo plan"]],
])("after %s", (_name, play, turns) => {
  expect(owed(play(world()))).toEqual(turns);
});

test("a benched agent gets no turn, and the recruiter one only when there is no team", () => {
  expect(owed(alices(world({ alice: { status: "benched" } })).must("user", { to: "alice" }))).toEqual([]);
  expect(owed(world({ recruiter: {} }).create("user"))).toEqual(["recruiter plan"]);
  expect(owed(world({ recruiter: {}, dev: {} }).create("user"))).toEqual(["dev plan"]);
});
