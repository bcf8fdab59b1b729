import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { decide } from "../../../src/core/board/decide.ts";
import { planFold } from "../../../src/core/board/fold.ts";
import { boardEntry, renderBoard } from "../../../src/core/board/render.ts";
import { emptyState, workOf } from "../../../src/core/board/state.ts";
import { isFinished, STATUSES, taskId } from "../../../src/core/protocol/task.ts";
import { seeded } from "../../support/sweep.ts";
import { anyFolds, anyMessage, TEAM } from "./any-message.ts";

const AT = Date.UTC(2026, 0, 2);
const folded = (files, state = emptyState()) => planFold(state, TEAM, files, AT);

test("decide gives a verdict on any message, and leaves the state as it was", () => {
  const turn = fc.option(
    fc.record({ agent: fc.constantFrom("alice", "bob"), kind: fc.constantFrom("plan", "execute", "review") }),
    { nil: undefined },
  );
  const property = fc.property(anyFolds, fc.array(fc.tuple(anyMessage, turn), { minLength: 20 }), (folds, tries) => {
    const { state } = folded(folds.flat());
    const before = structuredClone(state);
    for (const [{ message, signed }, turn] of tries) {
      const origin = {
        file: "general/a.md",
        room: "general",
        at: AT,
        signed,
        turn: turn && { ...turn, id: "1", task: "T-001", place: "in-place", shown: [], offered: [] },
      };
      const decision = decide(state, message, origin);
      expect(decision.kind === "accepted" || decision.reason.length > 0).toBe(true);
    }
    expect(state).toEqual(before);
  });
  fc.assert(property, seeded(150));
});

test("the board's invariants hold after every message of any sequence", () => {
  const statuses = new Set();
  const property = fc.property(anyFolds, (folds) => {
    let state = emptyState();
    for (const file of folds.flat()) {
      const fold = folded([file], state);
      ({ state } = fold);
      expect(fold.events.filter(({ kind }) => kind === "message-folded")).toHaveLength(1);
      expect(faultsIn(state)).toEqual([]);
      for (const { status } of state.tasks.values()) statuses.add(status);
    }
    expect(parse(renderBoard(state)).tasks).toEqual([...state.tasks.values()].map(boardEntry));
  });
  fc.assert(property, seeded(300));
  expect([...statuses].sort()).toEqual([...STATUSES].sort());
});

test("the board does not depend on where the folds fall", () => {
  const property = fc.property(anyFolds, (folds) => {
    const stepwise = folds.reduce((state, files) => folded(files, state).state, emptyState());
    expect(renderBoard(stepwise)).toBe(renderBoard(folded(folds.flat().reverse()).state));
  });
  fc.assert(property, seeded(150));
});

function faultsIn(state) {
  const faults = [];
  const must = (holds, fault) => holds || faults.push(fault);
  const tasks = [...state.tasks.values()];
  must(tasks.length === state.nextTask - 1 && tasks.every(({ id }, n) => id === taskId(n + 1)), "ids have a gap");
  for (const task of tasks) {
    const { id, status, assignee, parent, depends_on = [] } = task;
    must(task.title !== "", `${id} has no title`);
    must(
      [...depends_on, parent ?? id].every((link) => state.tasks.has(link)),
      `${id} names a task that is not there`,
    );
    must(isFinished(status) === (task.done !== null), `${id} is ${status}, and done on ${task.done}`);
    must((status === "blocked") === (task.blocked !== undefined), `${id} is ${status}, and blocked by ${task.blocked}`);
    must(status !== "in-progress" || assignee !== "", `${id} is in progress with nobody`);
    must(status !== "in-review" || workOf(state, id).report, `${id} is in review with no report`);
    must(!["dave", "bot", "all"].includes(assignee), `${id} belongs to ${assignee}`);
    must(!waitsFor(tasks, id).has(id), `${id} waits for itself`);
  }
  for (const { id, task } of state.requests.values())
    must(!task || !isFinished(state.tasks.get(task).status), `${id} holds a finished task`);
  return faults;
}

/** Everything that must end before an open task can: its open dependencies and subtasks, and theirs. */
function waitsFor(tasks, id) {
  const open = tasks.filter(({ status }) => !isFinished(status));
  const next = (from) => {
    const own = open.find((task) => task.id === from);
    return own
      ? open.filter((task) => task.parent === from || own.depends_on?.includes(task.id)).map((task) => task.id)
      : [];
  };
  const found = new Set(next(id));
  for (const other of found) for (const further of next(other)) found.add(further);
  return found;
}
