import { describe, expect, test } from "vitest";
import { needsOf } from "../../../src/api/queries/needs.ts";
import { gatesLeft, sendBack } from "../../../src/core/board/gates.ts";
import { wakingMail } from "../../../src/core/board/mail.ts";
import { agendaOf } from "../../../src/core/schedule/agenda.ts";
import { played } from "./played.ts";

const left = (board) => gatesLeft(board.state, board.task()).map(({ name }) => name);
const fail = (board) => board.apply(sendBack(board.state, board.task(), { cause: "it failed", evidence: "output" }));

function reported(gates, team = {}) {
  const board = played([{ assignee: "alice", gates }], team);
  board.say("alice", "task-done", board.turn("alice", "execute", "T-001"));
  return board;
}

describe("a report", () => {
  test.each([
    [true, [], ["check:test"]],
    [true, ["approval", "check:test"], ["check:test", "approval"]],
    [false, ["check:lint"], ["check:lint"]],
    [false, [], []],
  ])("after a turn that changed files (%s), with its own gates %j, meets %j", (changed, gates, expected) => {
    const board = played([{ assignee: "alice", gates }], { gates: ["check:test"] });
    board.say("alice", "task-done", board.turn("alice", "execute", "T-001", { changed }));
    expect([left(board), board.task().status]).toEqual([expected, expected.length > 0 ? "in-review" : "done"]);
  });

  test.each([
    [
      "an earlier turn changed files",
      (board) => board.turn("alice", "execute", "T-001") && board.turn("alice", "plan", undefined, { changed: false }),
    ],
    ["no turn was watched", () => ({})],
  ])("meets the config's gates when %s", (_, turn) => {
    const board = played([{ assignee: "alice" }], { gates: ["check:test"] });
    board.say("alice", "task-done", turn(board));
    expect(left(board)).toEqual(["check:test"]);
  });

  const denied = [{ edit: true, call: "Edit(a.ts)" }];
  test.each([
    ["from another agent", "bob", "T-001", {}, "in-place", /belongs to alice/],
    [
      "with its edit denied and nothing changed",
      "alice",
      "T-001",
      { denied, changed: false },
      "in-place",
      /denied \(Edit\(a.ts\)\)/,
    ],
    ["from another task's worktree", "alice", "T-002", {}, "worktree", /work on T-002 only/],
  ])("is refused %s", (_, from, task, end, place, refusal) => {
    const board = played([{ assignee: "alice" }, { assignee: "alice" }]);
    expect(board.say(from, "task-done", board.turn(from, "execute", task, end, place))).toMatch(refusal);
    expect(board.task().status).toBe("pending");
  });

  test("goes back when its work could not be committed", () => {
    const board = played([{ assignee: "alice" }]);
    const fault = { cause: "a hook refused", evidence: "TODO" };
    board.say("alice", "task-done", board.turn("alice", "execute", "T-001", { fault }));
    expect([board.task().attempts, board.work().feedback, board.work().report]).toEqual([1, fault, undefined]);
  });

  test("by a change of status meets the same gates", () => {
    const board = played([{ assignee: "alice", gates: ["approval"] }]);
    board.say("alice", "task-update", { status: "done" });
    expect(left(board)).toEqual(["approval"]);
  });

  test("of isolated work is not done before it has landed", () => {
    const board = played([{ assignee: "alice" }]);
    board.apply([{ kind: "branch-assigned", id: "T-001", branch: "task", goal: "goal" }]);
    board.say("alice", "task-done");
    expect(board.task().status).toBe("in-review");
  });
});

describe("attempts", () => {
  test("a task goes to the lead at the limit, and to the user the second time", () => {
    const board = reported(["check:test"], { attempts: 1 });
    fail(board);
    expect(board.alerts("lead")).toEqual(["T-001 is blocked: gave up after 1 attempt: it failed"]);
    expect(board.say("alice", "task-update", { status: "pending" })).toMatch(/not by its assignee/);
    expect(board.say("lead", "task-update", { status: "pending" })).toBeUndefined();
    fail(board);
    expect(board.work().raisedTo).toBe("user");
    expect(board.say("lead", "task-update", { status: "pending" })).toMatch(/only the user/);
  });

  test("a workflow may set its own limit, and who hears of it", () => {
    const board = reported(["check:test"]);
    board.apply([{ kind: "stage-configured", id: "T-001", attempts: 1, escalateTo: "carol", without: [] }]);
    fail(board);
    expect([board.task().status, board.work().raisedTo]).toEqual(["blocked", "carol"]);
  });

  test("an agent cannot reset its own", () => {
    const board = reported(["check:test"]);
    fail(board);
    board.say("alice", "task-update", { status: "pending" });
    expect(board.task()).toMatchObject({ status: "pending", attempts: 1 });
  });
});

test("the words of a note never unblock a task", () => {
  const board = played([{ assignee: "alice", gates: ["approval"] }]);
  board.say("alice", "task-done");
  board.say("user", "task-update", { status: "blocked", body: "the demo cannot be held: the room is booked" });
  expect(board.task().status).toBe("blocked");
});

test("an approval holds only for the report that it names", () => {
  const board = played([{ assignee: "alice", gates: ["approval"] }]);
  board.say("alice", "task-done");
  const seen = board.work().report.id;
  board.say("user", "answer", { verdict: "reject", body: "Again" });
  board.say("alice", "task-done");
  expect(board.say("user", "answer", { verdict: "approve", reply_to: seen })).toMatch(/reported again/);
  expect(board.task().status).toBe("in-review");
  board.say("user", "answer", { verdict: "approve", reply_to: board.work().report.id });
  expect([board.task().status, wakingMail(board.state).get("alice")]).toEqual(["done", undefined]);
});

describe("a review", () => {
  const verdict = (board, verdict, from = "bob") =>
    board.say(from, "task-review", { verdict, body: "Findings", ...board.turn(from, "review", "T-001") });

  test.each([
    ["alice", ["review:bob"], /you worked on T-001/],
    ["carol", ["review:bob"], /it is at review:bob/],
    ["bob", ["check:test", "review:bob"], /it is at check:test/],
  ])("by %s of a task with %j is refused", (from, gates, refusal) => {
    expect(verdict(reported(gates), "approve", from)).toMatch(refusal);
  });

  test("that asks for changes voids the passes before it", () => {
    const board = reported(["review:carol", "review:bob"]);
    verdict(board, "approve", "carol");
    verdict(board, "changes");
    expect(board.work().feedback).toEqual({
      cause: "bob asked for changes",
      evidence: "Findings",
      source: { kind: "gate", gate: "review:bob" },
    });
    board.say("alice", "task-done");
    expect(left(board)).toEqual(["review:carol", "review:bob"]);
  });

  test("holds only for the report that its turn saw", () => {
    const board = reported(["review:bob"]);
    const sawTheFirst = board.turn("bob", "review", "T-001");
    board.say("alice", "task-update", { status: "in-progress" });
    board.say("alice", "task-done");
    expect(board.say("bob", "task-review", { verdict: "approve", ...sawTheFirst })).toMatch(/reported again since/);
    expect([verdict(board, "approve"), board.task().status]).toEqual([undefined, "done"]);
  });

  test("needs a turn or a signature", () => {
    const board = reported(["review:bob"]);
    expect(board.say("bob", "task-review", { verdict: "approve" }, { signed: false })).toMatch(/nothing shows/);
  });

  test.each([
    ["bob worked on it", (board) => board.turn("bob", "execute", "T-001")],
    ["bob is not active", (board) => Object.assign(board.state.team.members[2], { status: "benched" })],
  ])("that cannot be held blocks the task: %s", (reason, arrange) => {
    const board = played([{ assignee: "alice", gates: ["review:bob"] }]);
    arrange(board);
    board.say("alice", "task-done");
    expect(board.task()).toMatchObject({ status: "blocked", blocked: expect.stringContaining(reason) });
  });
});

describe("a claim", () => {
  test.each([
    ["another's task", [{ assignee: "bob" }], "T-001", /belongs to bob/],
    ["a task that waits", [{}, { depends_on: ["T-001"] }], "T-002", /waits for T-001/],
    ["a task that it is to review", [{ gates: ["review:alice"] }], "T-001", /cannot review their own/],
    ["no task", [], "T-001", /no task T-001/],
  ])("on %s is refused", (_, tasks, ref, refusal) => {
    expect(played(tasks).say("alice", "task-claim", { ref })).toMatch(refusal);
  });

  test("goes to the first, and is not made while executing", () => {
    const board = played([{}, {}]);
    expect(["alice", "alice", "bob"].map((from) => board.say(from, "task-claim"))).toEqual([
      undefined,
      undefined,
      "T-001 belongs to alice",
    ]);
    expect(board.say("alice", "task-claim", { ref: "T-002", ...board.turn("alice", "execute", "T-001") })).toMatch(
      /plan turn/,
    );
  });

  test("or a handoff cannot put a fourth task in progress", () => {
    const board = played([{}, {}, {}, {}]);
    const claims = ["T-001", "T-002", "T-003", "T-004"].map((ref) => board.say("alice", "task-claim", { ref }));
    expect(claims).toEqual([undefined, undefined, undefined, expect.stringContaining("already has 3 tasks")]);
    board.say("bob", "task-claim", { ref: "T-004" });
    expect(board.say("lead", "task-update", { ref: "T-004", assignee: "alice", status: "in-progress" })).toMatch(
      /already has 3/,
    );
  });
});

test("a task that was blocked for a benched reviewer goes on with its report when that one is back", () => {
  const board = played([{ assignee: "alice", gates: ["review:carol"] }]);
  const { team } = board.state;
  const members = team.members.map((member) => (member.name === "carol" ? { ...member, status: "benched" } : member));
  board.apply([{ kind: "team-changed", team: { ...team, members } }]);
  board.say("alice", "task-done");
  expect(board.task().status).toBe("blocked");
  board.apply([{ kind: "team-changed", team }]);
  expect([board.task().status, board.work().blocks]).toEqual(["in-review", 0]);
});

test("a lead's handoff of a blocked task puts it back in line, and its assignee's does not", () => {
  const board = played([{ assignee: "alice" }]);
  board.say("alice", "task-update", { status: "blocked" });
  board.say("alice", "task-update", { assignee: "bob" });
  expect(board.task().status).toBe("blocked");
  board.say("lead", "task-update", { assignee: "alice" });
  expect(board.task().status).toBe("pending");
});

test("a parent is held to the config's gates for the edits that a dropped subtask left behind", () => {
  const board = played([{ assignee: "lead" }, { assignee: "alice", parent: "T-001" }], { gates: ["check:test"] });
  board.turn("alice", "execute", "T-002");
  board.say("lead", "task-update", { ref: "T-002", status: "cancelled" });
  board.say("lead", "task-done", board.turn("lead", "execute", "T-001", { changed: false }));
  expect(board.task().status).toBe("in-review");
});

test("a question that follows a report outlives the task, and a reviewer's holds the verdict", () => {
  const board = played([{ assignee: "alice", gates: ["review:bob"] }]);
  board.say("alice", "task-done");
  board.say("alice", "request");
  const turn = board.turn("bob", "review", "T-001");
  board.say("bob", "request", turn);
  expect(board.say("bob", "task-review", { verdict: "approve", ...turn })).toContain("R-002");
  board.say("user", "answer", { ref: "R-002", body: "Yes" });
  board.say("bob", "task-review", { verdict: "approve", ...turn });
  expect([board.task().status, [...board.state.requests.keys()]]).toEqual(["done", ["R-001"]]);
});

test.each([
  [{ cause: "it broke", source: { kind: "gate", gate: "check:test" } }, ["check:test"]],
  [{ cause: "check:test failed" }, []],
])("the user is offered to waive the gate that a block names, whatever its words: %j", (feedback, gates) => {
  const board = reported(["check:test"], { attempts: 1 });
  board.apply(sendBack(board.state, board.task(), { ...feedback, evidence: "" }));
  const { actions } = needsOf(board.state, agendaOf(board.state)).find(({ kind }) => kind === "blocked");
  expect(actions.flatMap((action) => (action.kind === "waive" ? action.gate : []))).toEqual(gates);
});
