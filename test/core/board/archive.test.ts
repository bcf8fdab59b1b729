import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { archiveOld } from "../../../src/core/board/archive.ts";
import { emptyState } from "../../../src/core/board/state.ts";
import { taskId } from "../../../src/core/protocol/task.ts";
import { pendingFold } from "../../support/pending-fold.ts";

const ids = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => taskId(from + n));

/** `count` done tasks, of which `changes` alters some by their numbers. */
function board(count, changes = {}) {
  const state = emptyState();
  for (const [n, id] of ids(1, count).entries())
    state.tasks.set(id, { id, status: "done", done: "2026-03-01", ...changes[n + 1] });
  return state;
}
const archived = (state) => archiveOld(state).flatMap(({ tasks }) => tasks.map(({ id }) => id));

test("fifty finished tasks stay, and one more leaves the newest thirty", () => {
  expect(archived(board(50))).toEqual([]);
  expect(archived(board(51))).toEqual(ids(1, 21));
});

test("age goes by the day that a task was finished", () => {
  const state = board(51, { 1: { done: "2026-04-01" }, 51: { status: "cancelled", done: "2026-01-01" } });
  expect(archived(state)).toEqual(["T-051", ...ids(2, 21)]);
});

test("what open work still needs stays", () => {
  const open = { status: "pending", depends_on: ["T-001"], parent: "T-002" };
  const state = board(70, { 70: open, 3: { parent: "T-070" }, 6: { workflow: "review" }, 7: { status: "blocked" } });
  state.work.set("T-070", { root: "T-004" }).set("T-006", { root: "T-070" });
  state.turns.set("turn", { task: "T-005" });
  expect(archived(state)).toEqual(ids(8, 39));
});

test("an archived task leaves the board for a file, and can still be shown and depended on", async () => {
  const p = await pendingFold();
  expect(await p.ok("bot")).toContain("25 finished tasks archived");
  const [file] = readdirSync(join(p.workspace, "tasks/archive"));
  const inFile = (path) => parse(p.read(`system-agents/tasks/${path}`)).tasks;
  expect(inFile(`archive/${file}`).map(({ id }) => id)).toEqual(ids(1, 25));
  expect(inFile("board.yaml").map(({ id }) => id)).toEqual(ids(26, 63));

  rmSync(join(p.workspace, ".local"), { recursive: true });
  expect(await p.tasks()).toEqual([...inFile(`archive/${file}`), ...inFile("board.yaml")]);
  expect(await p.json("task", "show", "T-007")).toMatchObject({
    archived: true,
    task: { title: "Old 6", status: "done" },
  });
  expect(await p.ok("log", "T-007")).toContain("done");
  expect(await p.json("task", "add", "Next", "--depends-on", "T-007")).toMatchObject({ id: "T-064" });
  expect((await p.json("task", "show", "T-064")).waits).toBeUndefined();
  expect((await p.rounds("task", "update", "T-007", "--status", "pending")).all).toContain("archived");
});
