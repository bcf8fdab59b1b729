import fc from "fast-check";
import { expect, test } from "vitest";
import { activityOf } from "../../../src/api/queries/activity.ts";
import { needsOf } from "../../../src/api/queries/needs.ts";
import { gatesOf } from "../../../src/core/board/gates.ts";
import { memberOf } from "../../../src/core/board/team.ts";
import { builtOn, undone } from "../../../src/core/board/undo.ts";
import { readWorkflow } from "../../../src/core/protocol/settings/read-workflow.ts";
import { STATUSES } from "../../../src/core/protocol/task.ts";
import { agendaOf } from "../../../src/core/schedule/agenda.ts";
import { world } from "./world.ts";

const LINE = `stages:
  - {id: build, title: Build, role: alice, gates: [review:solo], attempts: 2, escalate_to: solo}
  - {id: judge, title: Judge, role: bob, back_to: build}
  - {id: ship, title: Ship, role: alice, gates: [approval]}`;
const FAN = (more = "") => `stages:
  - {id: plan, title: Plan, role: alice}
  - {id: each, title: "Do {{item}}", role: bob, for_each: plan.items, outputs: ["out/{{item}}"]${more}}
  - {id: sum, title: Sum, role: alice}`;

function started(yaml, more) {
  const w = world();
  expect(w.start(yaml, more)).toBeUndefined();
  return w;
}
const build = (w) => w.done("T-002").must("solo", { type: "task-review", ref: "T-002", verdict: "approve" });
const failed = { result: { passed: false, findings: "Wrong thing" } };

test.each([
  ["alice", { type: "task-done", ref: "T-004" }],
  ["alice", { type: "task-done", ref: "T-001" }],
  ["alice", { type: "task-claim", ref: "T-001" }],
  ["alice", { type: "task-create", parent: "T-001" }],
  ["alice", { type: "answer", ref: "T-002", verdict: "approve" }],
  ["bob", { type: "task-review", ref: "T-002", verdict: "approve" }],
  ...[
    ["alice", "T-004", { status: "done" }],
    ["alice", "T-004", { depends_on: [] }],
    ["alice", "T-002", { gates: [] }],
    ["alice", "T-002", { waive: ["review:solo"] }],
    ["alice", "T-002", { notes: "Do nothing" }],
    ["alice", "T-002", { inputs: ["a"] }],
    ["lead", "T-003", { status: "cancelled" }],
    ["lead", "T-003", { assignee: "alice" }],
    ["lead", "T-001", { status: "done" }],
  ].map(([from, ref, fields]) => [from, { type: "task-update", ref, ...fields }]),
])("%s cannot get round a stage with %j", (from, fields) => {
  const w = started(LINE);
  const before = [...w.state.tasks.values()];
  expect(w.send(from, fields)).toBeTruthy();
  expect([...w.state.tasks.values()]).toEqual(before);
});

test("whatever agents send, stages finish in order and the user's gate holds", () => {
  const ids = ["T-001", "T-002", "T-003", "T-004", "T-005"];
  const id = fc.constantFrom(...ids);
  const fields = {
    status: fc.constantFrom(...STATUSES),
    assignee: fc.constantFrom("alice", "solo", ""),
    parent: id,
    depends_on: fc.subarray(ids),
    gates: fc.constant([]),
  };
  const message = fc.oneof(
    fc.record({
      type: fc.constant("task-done"),
      ref: id,
      result: fc.record({ passed: fc.boolean(), findings: fc.constant("") }),
    }),
    fc.record({ type: fc.constant("task-review"), ref: id, verdict: fc.constant("approve") }),
    fc.record({ type: fc.constant("task-update"), ref: id, status: fields.status }),
    fc.record(
      { type: fc.constantFrom("task-update", "task-create"), ref: id, ...fields },
      { requiredKeys: ["type", "ref"] },
    ),
  );
  const sent = fc.array(fc.tuple(fc.constantFrom("alice", "bob", "solo", "lead"), message), {
    minLength: 150,
    maxLength: 200,
  });
  let reached = 0;
  const holds = (messages) => {
    const w = started(LINE);
    for (const [from, fields] of messages) {
      w.send(from, fields);
      const [goal, built, judged, shipped] = ids.map((id) => w.task(id)?.status);
      expect([goal, built, judged, shipped]).not.toContain("cancelled");
      expect([goal, shipped]).not.toContain("done");
      if (judged === "done") expect([built, w.task("T-003").result.passed]).toEqual(["done", true]);
      if (shipped === "in-review") expect(judged).toBe("done");
      if (judged === "done") reached++;
    }
  };
  fc.assert(fc.property(sent, holds), { seed: 6, numRuns: 60 });
  expect(reached).toBeGreaterThan(0);
});

test("a stage is reported only in its own turn", () => {
  const w = started(LINE);
  w.state.turns.set("t", { id: "t", agent: "alice", kind: "plan", place: "in-place" });
  expect(w.send("alice", { type: "task-done", ref: "T-002", turn: "t" })).toContain("a turn of its own");
});

test("a failed verdict repeats the stage with its review, and at the limit it goes up", () => {
  const w = build(started(LINE)).done("T-003", failed);
  expect(w.statuses()).toBe("in-progress in-progress pending pending");
  expect(w.brief("alice", { task: "T-002" })).toMatch(
    /attempt 2 of 2.*the stage judge \(T-003\) found faults.\n> Wrong thing/s,
  );
  expect(w.done("T-002").task("T-002").status).toBe("in-review");
  w.must("solo", { type: "task-review", ref: "T-002", verdict: "approve" }).done("T-003", failed);
  expect(w.task("T-002").status).toBe("blocked");
  expect(agendaOf(w.state).plans).toMatchObject([{ agent: "solo" }]);
  expect(w.update("solo", "T-002", { status: "pending", body: "Try this" })).toBeUndefined();
});

test.each([
  [undefined, "must be a list"],
  [["a", "a"], "would both write out/a"],
  [["../../x"], "not a path among the project's files"],
  [Array.from({ length: 101 }, (_, n) => n), "100 at most"],
])("a report whose items are %j is refused at once", (items, reason) => {
  expect(started(FAN()).send("alice", { type: "task-done", ref: "T-002", result: { items } })).toContain(reason);
});

test("an empty list makes no temps, and a placeholder in an item stays text", () => {
  expect(
    started(FAN())
      .done("T-002", { result: { items: [] } })
      .statuses(),
  ).toBe("in-progress done done pending");
  expect(
    started(FAN())
      .done("T-002", { result: { items: ["{{goal}}"] } })
      .task("T-005").title,
  ).toBe("Do {{goal}}");
});

test.each([
  ["", ["T-006"], "in-progress", "blocked"],
  [", partial: true", ["T-006"], "done", "cancelled"],
  [", partial: true", ["T-005", "T-006"], "in-progress", "blocked"],
])("with %j and %j given up, the stage is %s", (more, givenUp, stage, temp) => {
  const w = started(FAN(more)).done("T-002", { result: { items: ["a", "b"] } });
  expect(agendaOf(w.state).work.map(({ agent }) => agent)).toEqual(["bob-t5", "bob-t6"]);
  for (const id of givenUp) w.update(w.task(id).assignee, id, { status: "blocked", body: "Unreadable" });
  if (!givenUp.includes("T-005")) w.done("T-005");
  expect([w.task("T-003").status, w.task("T-006").status]).toEqual([stage, temp]);
});

test("a temp keeps its checkpoint with its task, and is gone once that is done", () => {
  const w = started(FAN()).done("T-002", { result: { items: ["a"] } });
  w.must("bob-t5", { type: "turn-end", checkpoint: "Half" });
  expect([w.files(), w.state.work.get("T-005").checkpoint]).toEqual([{}, "Half"]);
  expect(w.done("T-005").send("alice", { to: "bob-t5" })).toContain("has gone");
});

test.each([
  [{ from: "biuld" }, 'Did you mean "build"?'],
  [{ cast: { alice: "solo" } }, "solo cannot review their own task"],
  [{ cast: { carol: "solo" } }, 'has no role "carol"'],
  [{ cast: { alice: "recruiter" } }, "the recruiter takes no tasks"],
  [{ artifacts: "../out" }, "not a folder inside the project"],
])("a start with %j makes no task", (more, reason) => {
  const w = world();
  expect([w.start(LINE, more), w.state.tasks.size]).toEqual([expect.stringContaining(reason), 0]);
});

test("the user can pass a stage over, and cancelling the goal cancels every stage and temp", () => {
  const w = started(FAN());
  w.must("user", { type: "task-done", ref: "T-002", result: { items: ["a"] } });
  w.update("user", "T-001", { status: "cancelled" });
  expect(w.statuses()).toBe("cancelled done cancelled cancelled cancelled");
});

test("a stage whose list is missing is blocked, and goes on once the user mends that", () => {
  const w = started(FAN());
  w.update("user", "T-002", { status: "done" });
  expect(w.task("T-003").blocked).toBe("plan.items must be a list");
  w.update("user", "T-002", { status: "pending" });
  w.must("user", { type: "answer", ref: "T-003" }).done("T-002", { result: { items: ["a"] } });
  expect(w.task("T-005").assignee).toBe("bob-t5");
});

test.each([
  [[], "T-001"],
  [["general/2026-01-01_000000_000_user.md"], undefined],
])("a task made in a plan turn that was shown %j serves the goal %s", (shown, root) => {
  const w = started(`isolate: true\n${LINE}`);
  w.state.turns.set("t", { id: "t", agent: "solo", kind: "plan", shown });
  expect(w.create("solo", { turn: "t" }).state.work.get("T-005")?.root).toBe(root);
});

test("stages that were not run say so in the closing report", () => {
  const w = world();
  w.start("stages: [{id: spec, title: Spec, role: alice}, {id: build, title: Build, role: bob}]", { from: "build" });
  w.done("T-003");
  expect(w.task("T-001")).toMatchObject({ status: "done", notes: expect.stringContaining("spec: Not run") });
});

test("after an undo of the stage that listed the items, the new list gets new temps", () => {
  const w = started(FAN());
  w.done("T-002", { result: { items: ["old"] } });
  w.done("T-005");
  w.apply(...undone(w.state, w.task("T-002"), builtOn([...w.state.tasks.values()], "T-002"), ""));
  w.done("T-002", { result: { items: ["new"] } });
  expect([w.task("T-003").status, w.task("T-006")?.title]).toEqual(["in-progress", expect.stringContaining("new")]);
});

test("a stage that fans out starts when a task outside the workflow, which it waits for, is done", () => {
  const w = started(FAN()).create("user", { assignee: "solo" });
  w.update("user", "T-003", { depends_on: ["T-002", "T-005"] });
  w.done("T-002", { result: { items: ["a"] } }).done("T-005");
  expect(w.task("T-006")).toMatchObject({ parent: "T-003" });
});

test("a goal's own links and gates hold: a later start waits, and a rejection goes to the last stage", () => {
  const w = world()
    .create("user", { assignee: "solo" })
    .create("user", { depends_on: ["T-001"], gates: ["approval"] });
  const definition = readWorkflow("stages: [{id: a, title: A, role: alice}, {id: b, title: B, role: bob}]", "");
  w.must("user", { type: "request", ref: "T-002", proposal: { workflow: { name: "flow", definition, from: "b" } } });
  expect(w.send("bob", { type: "task-done", ref: "T-004" })).toContain("waits for T-001");
  w.done("T-001").done("T-004").must("user", { type: "answer", ref: "T-002", verdict: "reject", body: "Too slow" });
  expect(w.brief("bob", { task: "T-004" })).toContain("Too slow");
  expect(w.statuses()).toBe("done in-progress done in-progress");
  expect(w.done("T-004").task("T-002").status).toBe("in-review");
});

test("a temp is woken by its agent's name, and a stopped one needs nobody once its task is cancelled", () => {
  const w = started(FAN()).done("T-002", { result: { items: ["a"] } });
  const benched = { ...memberOf(w.state.team, "bob-t5"), status: "benched" };
  expect(activityOf(benched, w.state, agendaOf(w.state)).reason).toMatch(/rounds agent wake bob$/);
  const needs = () =>
    needsOf(w.state, agendaOf(w.state), undefined, { "bob-t5": { kind: "stopped" } }).map(({ kind }) => kind);
  expect(needs()).toContain("stopped");
  w.must("user", { type: "task-update", ref: "T-005", status: "cancelled" });
  expect(needs()).not.toContain("stopped");
});

test.each([
  ["documents_only: true", []],
  ["documents_only: true, default_gates: true", ["check:test"]],
])("a stage with %s has the gates %j", (settings, gates) => {
  const w = world(undefined, { gates: ["check:test"] });
  w.start(`stages:\n- {id: a, title: A, role: solo, ${settings}}`);
  expect(gatesOf(w.state, w.task("T-002")).map(({ name }) => name)).toEqual(gates);
});
