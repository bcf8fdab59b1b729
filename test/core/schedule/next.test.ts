import { expect, test } from "vitest";
import { next } from "../../../src/core/schedule/next.ts";
import { NOW, situation } from "./situation.ts";

const stop = (kind) => ({ kind: "stop", stop: { kind } });
const turn = (agent, task, more = {}) => ({ kind: "turn", owed: { agent, task }, ...more });
const [OPEN, ADVANCE, WAIT, FOLD] = ["bot-phase", "advance", "wait", "fold"].map((kind) => ({ kind }));
const ALICE_AT_WORK = { agent: "alice", task: "T-001" };
const TO_CHECK = { assignee: "alice", status: "in-review", gates: ["check:test"] };
const SPENT = { spent: { turns: 10 } };

test.each([
  ["an empty board is finished", {}, stop("finished")],
  ["what has arrived is folded before the run ends", { unfolded: true }, FOLD],
  ["work opens a round", { tasks: ["alice"] }, OPEN],
  ["a blocked task waits for the user", { tasks: [{ assignee: "alice", status: "blocked" }] }, stop("waiting")],
  ["the rounds asked for are run", { tasks: ["alice"], round: 3, lastRound: 2 }, stop("as-asked")],
  ["a limit opens no round", { tasks: ["alice"], ...SPENT }, stop("limit")],
  ["a limit that the last turn reached is no failure", SPENT, stop("finished")],
  ["a manual agent with nobody there waits for the user", { tasks: ["dave"] }, stop("waiting")],
  ["a manual agent with someone there gets a round", { tasks: ["dave"], attended: true }, OPEN],
  ["a stopped agent waits for the user", { tasks: ["alice"], away: ["alice"] }, stop("waiting")],
  ["a goal leaves other work alone", { tasks: [{ status: "done" }, "bob"], scope: ["T-001"] }, stop("finished")],

  ["a pause is slept through", { tasks: ["alice"], paused: { claude: NOW + 9 } }, { ...WAIT, until: NOW + 9 }],
  [
    "the first reset wakes",
    { tasks: ["alice", "bob"], paused: { claude: NOW + 9, codex: NOW + 5 } },
    { ...WAIT, until: NOW + 5 },
  ],
  [
    "--until wakes first",
    { tasks: ["alice"], paused: { claude: NOW + 9 }, limits: { until: NOW + 2 } },
    { ...WAIT, until: NOW + 2 },
  ],
  ["--until ends a pause", { tasks: ["alice"], paused: { claude: NOW + 9 }, limits: { until: NOW } }, stop("limit")],
  ["a pause that is over holds nobody", { tasks: ["alice"], paused: { claude: NOW } }, OPEN],
  [
    "another provider goes on",
    { phase: 4, tasks: ["alice", "bob"], paused: { claude: NOW + 9 } },
    turn("bob", "T-002"),
  ],

  ["a sleeping task is retried last", { tasks: ["alice"], asleep: ["T-001"] }, { kind: "retry", tasks: ["T-001"] }],
  ["not while another can run", { tasks: ["alice", "bob"], asleep: ["T-001"] }, OPEN],
  ["nor while another is paused", { tasks: ["alice", "bob"], asleep: ["T-001"], paused: { codex: NOW + 9 } }, WAIT],
  ["nor while its agent is stopped", { tasks: ["alice"], asleep: ["T-001"], away: ["alice"] }, stop("waiting")],

  [
    "an unassigned task is offered",
    { phase: 2, tasks: [""] },
    { kind: "turn", owed: { agent: "alice", offered: ["T-001"] } },
  ],
  ["an assigned task needs no plan", { phase: 2, tasks: ["alice"] }, ADVANCE],
  ["priority goes first", { phase: 4, tasks: ["alice", { assignee: "bob", priority: "high" }] }, turn("bob", "T-002")],
  [
    "a dependency goes first",
    { phase: 4, tasks: [{ assignee: "alice", depends_on: ["T-002"] }, "bob"] },
    turn("bob", "T-002"),
  ],
  ["a task has one turn a round", { phase: 4, tasks: ["alice"], taken: [ALICE_AT_WORK] }, ADVANCE],
  ["one at a time waits", { phase: 4, tasks: ["alice", "bob"], live: [ALICE_AT_WORK] }, WAIT],
  ["a limit starts no turn", { phase: 4, tasks: ["alice"], ...SPENT }, stop("limit")],
  ["a check runs before anyone edits", { phase: 4, tasks: ["bob", TO_CHECK] }, { kind: "gate", task: "T-002" }],
  ["its report is folded first", { phase: 4, tasks: ["bob", TO_CHECK], unfolded: true }, FOLD],
  ["step stops after its phase", { phase: 3, onlyPhase: 2 }, stop("as-asked")],
])("%s", (_, given, step) => expect(next(situation(given))).toMatchObject(step));

test.each([
  ["another agent starts", { phase: 4, tasks: ["alice", "bob"] }, turn("bob", "T-002", { place: "worktree" })],
  ["an agent has one live turn, and the round does not wait for it", { phase: 4, tasks: ["alice", "alice"] }, ADVANCE],
  ["with nothing to start, no round is opened", { tasks: ["alice", "alice"] }, WAIT],
  ["with something, one is", { tasks: ["alice", "bob"] }, OPEN],
  ["a limit lets the live turn finish", { phase: 4, tasks: ["alice", "bob"], spent: { turns: 9 } }, WAIT],
  [
    "no slot is free",
    { phase: 4, tasks: ["alice", "bob", "carol"], live: [ALICE_AT_WORK, { agent: "bob", task: "T-002" }] },
    WAIT,
  ],
])("side by side: %s", (_, given, step) => {
  expect(next(situation({ parallel: 2, live: [ALICE_AT_WORK], ...given }))).toMatchObject(step);
});
