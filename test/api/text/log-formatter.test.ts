import { expect, test } from "vitest";
import { LogFormatter } from "../../../src/api/text/log-formatter.ts";
import { world } from "../../core/board/world.ts";

function log() {
  const w = world().create("user", { subject: "Add a chart", assignee: "solo", gates: ["review:bob"] });
  const formatter = new LogFormatter();
  const lines = (events) => formatter.format({ events }, w.state).map((line) => line.text ?? line);
  return {
    turn: (agent, kind, reason) => lines([{ kind: "turn-started", turn: { agent, kind, task: "T-001", reason } }]),
    send(from, fields) {
      const before = w.events.length;
      return lines(w.must(from, { ref: "T-001", ...fields }).events.slice(before));
    },
  };
}

test("the log gives a task's title, and why it came back, once", () => {
  const { turn, send } = log();
  expect([
    ...turn("solo", "execute", "T-001 is ready"),
    ...send("solo", { type: "task-done" }),
    ...turn("bob", "review", "T-001 waits for its review"),
    ...send("bob", { type: "task-review", verdict: "changes", body: "No axes" }),
    ...turn("solo", "execute", "T-001 came back: bob asked for changes"),
  ]).toEqual([
    "  solo works on T-001: Add a chart",
    "  ~ T-001: in-review",
    "  bob reviews T-001",
    "    T-001 review:bob failed",
    "  ~ T-001: in-progress, 1 attempt used",
    "  solo works on T-001 again",
  ]);
});

test.each([
  ["T-001 came back: check:test failed", "  solo works on T-001 again (check:test failed)"],
  ["its last turn on T-001 was cut off", "  solo works on T-001: its last turn on T-001 was cut off"],
])("a turn's reason is given if no earlier line has it: %s", (reason, line) => {
  expect(log().turn("solo", "execute", reason)).toEqual([line]);
});
