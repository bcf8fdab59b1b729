import { expect, test } from "vitest";
import { evolve } from "../../../src/core/board/evolve.ts";
import { emptyState, workOf } from "../../../src/core/board/state.ts";
import { parseCommit } from "../../../src/store/journal/journal.ts";

const id = "T-001";
const patch = (set) => ({ kind: "work-changed", id, set });
const blocked = (text, by = "bot") => [
  { kind: "task-changed", id, by, set: { status: "blocked", blocked: text } },
  patch({ blocks: 1, raisedTo: "user" }),
];
const report = { id: "general/a.md", by: "alice", changed: false, passed: [] };
const reported = patch({ report, authors: ["alice"], summary: "Done" });

function workAfter(events) {
  const state = emptyState();
  state.tasks.set(id, { id });
  for (const event of parseCommit(JSON.stringify({ v: 1, events })).events) evolve(state, event, 1);
  return workOf(state, id);
}

test.each([
  ["a report", [reported], { report, authors: ["alice"], summary: "Done" }],
  ["a missed review", [reported, patch({ report: { ...report, misses: 1 } })], { report: { misses: 1 } }],
  ["a change found late", [reported, patch({ report: { ...report, changed: true } })], { report: { changed: true } }],
  ["landings", [patch({ landed: ["a"] }), patch({ landed: ["a", "b"] })], { landed: ["a", "b"] }],
  [
    "a check that failed before",
    [patch({ excused: 1, failedBefore: ["test"] })],
    { baseline: { failing: [{ check: "test" }] } },
  ],
  [
    "work by hand",
    [patch({ changed: true, spans: [{ before: "a", after: "b" }], authors: ["ann"] })],
    { changed: true, spans: [{ before: "a", after: "b" }], authors: ["ann"] },
  ],
  [
    "a refusal by a commit hook",
    [patch({ feedback: { cause: "a commit hook refused the work", evidence: "" }, report: null })],
    { feedback: { source: { kind: "commit-hook" } } },
  ],
  [
    "a task that is back from the archive",
    [{ kind: "task-created", task: { id } }, patch({ root: id, flow: { name: "f" }, landed: ["a"] })],
    { root: id, flow: { name: "f" }, landed: ["a"] },
  ],
])("format 1 keeps %s", (_, events, work) => {
  expect(workAfter(events)).toMatchObject(work);
});

test.each([
  ["review:bob cannot be held: bob is not active", "bot", { kind: "gate-unavailable", gate: "review:bob" }],
  ["the demo cannot be held: no room", "user", { kind: "stated" }],
  ["bob gave no verdict in 3 turns", "bot", { kind: "no-verdict", gate: "review:bob", turns: 3 }],
  ["gave up after 3 attempts: check:test failed", "bot", { kind: "out-of-attempts", gate: "check:test" }],
  ["check:test failed, as it did before any work on T-001", "bot", { kind: "still-failing", gate: "check:test" }],
])("format 1's block %j by the %s gets its reason", (text, by, reason) => {
  expect(workAfter(blocked(text, by))).toMatchObject({ blocks: 1, raisedTo: "user", blockReason: reason });
});
