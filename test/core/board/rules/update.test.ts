import { expect, test } from "vitest";
import { world } from "../world.ts";

const board = () => world().create("user", { assignee: "alice", acceptance: "It works", gates: ["review:bob"] });

test.each([
  ["alice", { priority: "high" }, undefined],
  ["lead", { acceptance: "It flies" }, undefined],
  ["alice", { gates: ["review:bob", "approval"] }, undefined],
  ["user", { gates: [] }, undefined],
  ["bob", { priority: "high" }, "T-001 can be changed only by alice, their leads and the user"],
  ["solo", { body: "A note" }, "can be changed only by"],
  ["alice", { acceptance: "Anything" }, "changes the acceptance"],
  ["lead", { gates: [] }, "only the user removes or waives a gate"],
  ["alice", { waive: ["review:bob"] }, "only the user removes or waives a gate"],
  ["lead", { assignee: "bob" }, "bob cannot review their own task"],
  ["alice", { depends_on: ["T-001"] }, "it would wait for itself"],
  ["alice", { parent: "T-007" }, "there is no task T-007"],
  ["user", { waive: ["approval"] }, "has no gate approval"],
  ["user", { priority: "high", signed: false }, "did not sign"],
])("%s sends %j", (from, fields, reason) => {
  const w = board();
  const before = w.task("T-001");
  expect(w.update(from, "T-001", fields)).toEqual(reason && expect.stringContaining(reason));
  expect(w.task("T-001") === before).toBe(!!reason);
});

test("a block is lifted by the lead once, and after that by the user", () => {
  const w = board();
  const unblock = (from) => w.update(from, "T-001", { status: "pending" });
  w.update("alice", "T-001", { status: "blocked", body: "No key" });
  expect(unblock("alice")).toContain("not by its assignee");
  expect(unblock("lead")).toBeUndefined();
  w.update("alice", "T-001", { status: "blocked", body: "Still no key" });
  expect(unblock("lead")).toContain("only the user unblocks it");
  expect(unblock("user")).toBeUndefined();
});

test("a handoff gives the new assignee the note, the giver's checkpoint and the files", () => {
  const w = board().must("alice", { type: "task-claim", ref: "T-001" });
  w.apply({ kind: "change-detected", id: "T-001" });
  w.update("alice", "T-001", { assignee: "solo", body: "State: half done" });
  expect(w.task("T-001")).toMatchObject({ assignee: "solo", status: "pending" });
  w.must("alice", { type: "turn-end", checkpoint: "I chose SQLite" });
  expect(w.brief("solo", { task: "T-001" })).toMatch(
    /## Handed over from alice\n> State: half done\nalice's checkpoint:\n> I chose SQLite\n.*look_up diff=T-001/,
  );
});
