import { expect, test } from "vitest";
import { world } from "../world.ts";

const goal = (fields = {}) => world().create("user", { subject: "Chart", goal: "Chart", assignee: "solo", ...fields });
const revision = (more = {}) => ({ type: "answer", ref: "T-001", verdict: "revise", body: "Make it blue", ...more });

test("a revision reopens a finished goal, and its author is told the words", () => {
  const w = goal().done("T-001", { decisions: "Bars, not lines" }).must("user", revision());
  expect(w.task("T-001")).toMatchObject({ status: "pending", done: null, assignee: "solo" });
  expect(w.brief("solo", { task: "T-001" })).toMatch(/Why it came back.*Make it blue/s);
  w.done("T-001", { decisions: "Navy" });
  expect(w.state.work.get("T-001").decisions).toEqual(["Bars, not lines", "Navy"]);
});

test("the commit of a revised plan describes the revision, though only its subtasks have commits", () => {
  const w = goal().create("solo", { assignee: "solo", parent: "T-001" }).done("T-002");
  w.apply(
    { kind: "branch-assigned", id: "T-002", branch: "rounds/T-002", goal: "rounds/T-001" },
    { kind: "task-landed", id: "T-002", commit: "abc" },
  );
  const brief = () => w.brief("solo", { task: "T-001" }, { commits: { examples: [] } });
  expect(brief()).toContain("describe the task's whole change");
  w.done("T-001").must("user", revision());
  expect(brief()).toContain("describe all that has changed since the task was last finished");
});

test("only the user revises, and rejecting finished work points to it", () => {
  const w = goal().done("T-001");
  expect(w.send("lead", revision())).toMatch(/only the user/);
  expect(w.send("user", revision({ verdict: "reject" }))).toContain("rounds revise T-001");
});

test("a comment on GitHub is acted on once", () => {
  const w = goal().done("T-001");
  w.must("user", revision({ sources: ["comment-7"] })).done("T-001");
  w.must("user", revision({ sources: ["comment-7"] }));
  expect(w.statuses()).toBe("done");
});

test("the user's rejections use up no attempts", () => {
  const w = goal({ gates: ["approval"] });
  for (let n = 0; n < 5; n++) w.done("T-001").must("user", revision({ verdict: "reject" }));
  expect(w.task("T-001")).toMatchObject({ status: "in-progress" });
  expect(w.task("T-001").attempts).toBeUndefined();
});

test("a finished workflow is revised by its last author, as an ordinary task", () => {
  const w = world();
  w.start("stages:\n  - {id: build, title: Build, role: solo}");
  w.done("T-002").must("user", revision());
  expect(w.task("T-001")).toMatchObject({ status: "pending", assignee: "solo" });
  expect(w.done("T-001").statuses()).toBe("done done");
});
