import { describe, expect, test } from "vitest";
import { evidenceOf } from "../../../src/core/board/evidence.ts";
import { gatesOf } from "../../../src/core/board/gates.ts";
import { keepDroppedGates } from "../../../src/core/board/kept-gates.ts";
import { namesOf } from "../../../src/core/proof/evidence.ts";
import { rejectionOf } from "../../../src/core/proof/rejection.ts";
import { world } from "./world.ts";

const GOAL = { subject: "Ship", goal: "Ship", assignee: "lead" };
const change = (kind) => ({ changes: [{ kind, names: namesOf(["a.test.js: adds"]) }] });
const record = (more) => ({ name: "test", command: "npm test", outcome: "passed", output: "", changes: [], ...more });
const gates = (w, id) => gatesOf(w.state, w.task(id)).map(({ name }) => name);
const approve = (w, by, more = {}) => w.send(by, { type: "task-review", ref: "T-001", verdict: "approve", ...more });

/** As the bot records a check that lets T-001 go on. */
const checked = (w, more, testFiles = []) =>
  w.apply(
    {
      kind: "checks-run",
      id: "T-001",
      changed: true,
      checks: [record(more)],
      testFiles,
      testsChanged: evidenceOf(w.state, "T-001").testsChanged,
    },
    { kind: "gate-judged", id: "T-001", gate: "check:test", by: "bot", verdict: "passed" },
  );

test.each([
  ["a pass", {}, false, "verified"],
  ["a flaky pass", { outcome: "flaky" }, false, "verified"],
  ["changed expectations that a reviewer accepted", change("expectations-changed"), true, "verified"],
  ["changed expectations with no reviewer", change("expectations-changed"), false, "flagged"],
  ["a lost test, even with a reviewer", change("tests-lost"), true, "flagged"],
  ["a skipped test", change("tests-skipped"), true, "flagged"],
  ["a weakened runner", change("runner-weakened"), true, "flagged"],
  ["an old failure", { outcome: "still-failing" }, true, "flagged"],
  ["a detected check that ran a test", { detected: true, counts: { passed: 1 } }, false, "verified"],
  ["a detected check that ran none", { detected: true }, true, "unverified"],
])("the proof of %s", (_, more, reviewed, proof) => {
  const w = world(undefined, { gates: ["check:test"], goalGates: reviewed ? ["review:solo"] : [] });
  checked(w.create("user", GOAL).done("T-001", { tests_changed: "as asked" }), more);
  if (reviewed) approve(w, "solo");
  expect(w.task("T-001")).toMatchObject({ status: "done", proof });
});

test("with no check a task is unverified, with a waiver flagged, and once reopened neither", () => {
  const w = world().create("user", GOAL).done("T-001");
  w.create("user", { assignee: "bob", gates: ["check:test"] }).done("T-002");
  w.update("user", "T-002", { waive: ["check:test"], body: "It needs a GPU" });
  expect([w.task("T-001").proof, w.task("T-002").proof]).toEqual(["unverified", "flagged"]);
  expect(evidenceOf(w.state, "T-002").waivers).toMatchObject([{ gate: "check:test", reason: "It needs a GPU" }]);
  w.update("user", "T-001", { status: "pending" });
  expect(w.task("T-001").proof).toBeUndefined();
});

test.each([
  [
    "a changed test with no reason",
    change("tests-lost"),
    {},
    {},
    /does not say why.*a\.test\.js: adds.*tests_changed.*blocked/s,
  ],
  ["a changed test with a reason", change("tests-lost"), { testsChanged: "why" }, {}, undefined],
  ["an old failure", { outcome: "still-failing" }, {}, { needReason: ["test"] }, undefined],
  ["an old failure that it was to mend", { outcome: "still-failing" }, {}, { mustPass: ["test"] }, /check:test failed/],
  [
    "an old failure and no change",
    { outcome: "still-failing" },
    { changed: false },
    { needReason: ["test"] },
    /changed nothing.*already_failing/s,
  ],
  [
    "that with a reason",
    { outcome: "still-failing" },
    { changed: false, alreadyFailing: "why" },
    { needReason: ["test"] },
    undefined,
  ],
])("whether a task goes back for %s", (_, check, evidence, demands, expected) => {
  const rejection = rejectionOf(
    { changed: true, checks: [record(check)], ...evidence },
    { mustPass: [], needReason: [], ...demands },
  );
  expect(rejection && `${rejection.cause}\n${rejection.evidence}`).toEqual(expected && expect.stringMatching(expected));
});

test.each([
  ["No.", undefined],
  ["n/a", undefined],
  ["true", undefined],
  ["No test covers half any more", "No test covers half any more"],
  ["함수 이름 변경", "함수 이름 변경"],
])("tests_changed: %j gives the reason %j", (tests_changed, reason) => {
  const w = world().create("user", GOAL).done("T-001", { tests_changed });
  expect(evidenceOf(w.state, "T-001").testsChanged).toBe(reason);
});

test("a gate that the config drops stays on open tasks until it is waived, and new tasks go without", () => {
  const w = world(undefined, { gates: ["check:test"], goalGates: ["approval"] }).create("user", GOAL);
  const team = { ...w.state.team, checks: [], gates: [], goalGates: [] };
  w.apply(...keepDroppedGates(w.state, team), { kind: "team-changed", team });
  w.create("user", GOAL);
  expect([gates(w, "T-001"), gates(w, "T-002")]).toEqual([["check:test", "approval"], []]);
  expect(w.notices("user").join()).toContain("--waive check:test");
  w.update("user", "T-001", { waive: ["check:test"] });
  expect(gates(w, "T-001")).toEqual(["approval"]);
});

describe("a goal's review", () => {
  const withSubtask = (reviewer) => {
    const w = world(undefined, { goalGates: [`review:${reviewer}`] }).create("user", GOAL);
    w.create("lead", { assignee: "bob", parent: "T-001" }).done("T-002", { tests_changed: "half is now halve" });
    return w.done("T-001");
  };

  test("is not given to the author of a subtask", () => {
    const w = withSubtask("bob");
    expect(w.task("T-001").blocked).toContain("bob worked on it");
    expect(approve(w, "bob")).toContain("you worked on T-001");
  });

  test("shows the changed tests first, then source, and only names generated files", () => {
    const w = withSubtask("solo");
    w.apply({
      kind: "checks-run",
      id: "T-001",
      changed: true,
      checks: [record(change("expectations-changed"))],
      testFiles: ["a.test.js"],
    });
    const patch = (path, lines) =>
      `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n${`+in ${path}\n`.repeat(lines)}`;
    const diff = patch("a.test.js", 1) + patch("package-lock.json", 9000) + patch("src/pay.js", 2);
    const text = w.brief("solo", { kind: "review", task: "T-001" }, { diff, folder: "/copy" });
    expect(text).toMatch(
      /Read this first.*a\.test\.js: adds.*T-002: half is now halve.*\+in a\.test\.js.*npm test.*- src\/pay\.js \(\+2\)\n- a\.test\.js \(\+1\)\n- package-lock\.json \(\+9000; generated.*\+in src\/pay\.js.*throwaway/s,
    );
    expect(text).not.toContain("in package-lock.json");
  });

  test("leaves its concerns for whoever builds on the work, though it approves", () => {
    const w = withSubtask("solo");
    approve(w, "solo", { concerns: "Slow on large files" });
    w.create("user", { assignee: "alice", depends_on: ["T-001"] });
    expect(w.brief("alice", { task: "T-003" })).toContain("Concerns from its review, by solo: Slow on large files");
  });

  test("has its concerns quoted apart from the user's words when the work is revised", () => {
    const w = withSubtask("solo");
    approve(w, "solo", { concerns: "Slow on large files" });
    w.must("user", { type: "answer", ref: "T-001", verdict: "revise", body: "Make it blue" }).done("T-001");
    expect(w.brief("solo", { kind: "review", task: "T-001" })).toContain(
      "> Make it blue\nConcerns from an earlier review, by solo:\n> Slow on large files",
    );
  });
});
