import { expect, test } from "vitest";
import { world } from "./world.ts";

const agents = (...names) => Object.fromEntries(names.map((name) => [name, {}]));
const DEV = agents("architect", "implementer", "tester", "reviewer", "critic", "documenter", "instructor", "novice");
const TEAM_UP = agents("planner", "reviewer", "researcher", "engineer", "spec-qa", "quality-qa");
const [DESIGN, CODE, TESTS, INTEGRATE] = ["T-002", "T-003", "T-004", "T-005"];
const WRONG = { back_to: "design", body: "Dates cannot be sorted as text" };

const approve = (w, ref, body) => w.must("user", { type: "answer", ref, verdict: "approve", body });
const pass = (w, ref) => w.must("reviewer", { type: "task-review", ref, verdict: "approve" });

function designed() {
  const w = world(DEV, { checks: [] });
  w.start("dev-team");
  return approve(w.done(DESIGN), DESIGN);
}

test("a stage sends the design back, and all that was built on it is done again", () => {
  const w = designed().done(TESTS);
  expect(w.brief("implementer", { task: CODE })).toContain("`back_to` (one of: design)");
  expect(w.update("implementer", CODE, WRONG)).toBeUndefined();
  expect([DESIGN, CODE, TESTS].map((id) => w.task(id).status)).toEqual(["pending", "pending", "pending"]);
  expect(w.brief("architect", { task: DESIGN })).toMatch(/implementer sent it back.*> Dates cannot be sorted/s);

  approve(w.done(DESIGN, { body: "Dates are parsed now" }), DESIGN);
  expect(w.brief("tester", { task: TESTS })).toMatch(/> Dates are parsed now.*being done again.*> Dates cannot/s);
});

test("the third return goes to the user, and is no longer offered", () => {
  const w = designed();
  for (const _ of [1, 2]) {
    w.update("implementer", CODE, WRONG);
    approve(w.done(DESIGN), DESIGN);
  }
  expect(w.brief("implementer", { task: CODE })).not.toContain("back_to");
  w.update("implementer", CODE, WRONG);
  expect([w.task(DESIGN).status, w.task(CODE).status]).toEqual(["done", "blocked"]);
  expect(w.task(CODE).blocked).toMatch(/sent back 2 times already.*Dates cannot/s);
  w.update("user", CODE, WRONG);
  expect([w.task(DESIGN).status, w.task(CODE).status]).toEqual(["pending", "pending"]);
});

test.each([
  ["implementer", CODE, { ...WRONG, back_to: "test" }, "Use one of: design"],
  ["implementer", CODE, { back_to: "design" }, "say in the body"],
  ["tester", CODE, WRONG, "belongs to implementer"],
  ["architect", DESIGN, WRONG, "It has none"],
  ["user", "T-001", WRONG, "not a stage"],
])("%s cannot send %s back with %j", (from, ref, fields, refusal) => {
  expect(designed().update(from, ref, fields)).toContain(refusal);
});

test("a reviewer sends an earlier stage back with its verdict", () => {
  const w = designed().done(CODE).done(TESTS).done(INTEGRATE);
  const verdict = (verdict) => w.send("reviewer", { type: "task-review", ref: INTEGRATE, verdict, ...WRONG });
  expect([verdict("approve"), verdict("changes")]).toEqual([expect.stringContaining("verdict changes"), undefined]);
  expect([DESIGN, INTEGRATE].map((id) => w.task(id).status)).toEqual(["pending", "pending"]);
});

test("a report from a turn that began before the return does not count, even once the design is done again", () => {
  const w = designed();
  const turn = { id: "t", agent: "tester", kind: "execute", task: TESTS, startedAt: 1, place: "worktree" };
  w.update("tester", TESTS, { status: "in-progress" });
  w.apply({ kind: "turn-started", turn, pinned: [] });
  w.update("implementer", CODE, WRONG);
  approve(w.done(DESIGN), DESIGN).done(TESTS, { turn: "t" });
  expect(w.task(TESTS).status).toBe("pending");
});

test("whoever a stage is raised to sees every finding, and can take each action that is offered", () => {
  const raised = () => {
    const w = designed().done(CODE).done(TESTS);
    for (const body of ["First fault", "Second fault", "Third fault"])
      w.done(INTEGRATE).must("reviewer", { type: "task-review", ref: INTEGRATE, verdict: "changes", body });
    return w;
  };
  const text = raised().brief("architect");
  expect(text).toMatch(/The goal.*First fault.*Second fault.*Third fault.*`back_to`.*design, implement, test/s);
  expect(text).not.toMatch(/assignee`|cancel/);
  for (const fields of [{ status: "pending" }, WRONG, { type: "request" }])
    expect(raised().update("architect", INTEGRATE, fields)).toBeUndefined();
});

test("the user's rulings reach every later stage, once", () => {
  const w = world(DEV, { checks: [] });
  w.start("dev-team");
  w.must("architect", { type: "request", ref: DESIGN, subject: "Which time zone?" });
  w.must("user", { type: "answer", ref: "R-001", body: "Always UTC, whatever the machine says" });
  expect(w.brief("architect", { task: DESIGN }, { read: () => undefined })).not.toContain("The user's rulings");
  approve(w.done(DESIGN), DESIGN, "But add no dependency");
  expect(w.brief("critic", { task: "T-006" })).toMatch(/Which time zone.*> Always UTC.*> But add no dependency/s);
});

test("the plan is revised only if there was research, and no check holds a stage of documents", () => {
  const revision = (questions) => {
    const w = world(TEAM_UP, { gates: ["check:test"] });
    w.start("team-up");
    pass(w.done("T-002"), "T-002");
    pass(w.done("T-003", { result: { questions } }), "T-003");
    if (questions.length > 0) w.done("T-010");
    return w.task("T-005").status;
  };
  expect([revision([]), revision(["Which API?"])]).toEqual(["done", "pending"]);
});

test("a workflow that starts at the plan is pointed to the user's spec", () => {
  const w = world(TEAM_UP);
  w.start("team-up", { from: "plan" });
  const text = w.brief("planner", { task: "T-003" }, { named: [{ path: "mine.md", text: "R1: dark" }] });
  expect(text).toMatch(/skipped the spec stage.*"mine.md"\n> R1: dark/s);
  expect(text).not.toContain("specs/");
});

test("novices may be given the source, and a refusal says what to give in place of the tests", () => {
  const w = world(DEV, { checks: [] });
  w.start("dev-team", { from: "set-trials" });
  const set = (files) => {
    const result = { trials: ["a", "b", "c"].map((task) => ({ task, files })) };
    return w.send("instructor", { type: "task-done", ref: "T-008", result });
  };
  expect(set(["test"])).toContain('files/0 ("test") is not allowed. Name a doc');
  expect(set(["README.md", "src"])).toBeUndefined();
});
