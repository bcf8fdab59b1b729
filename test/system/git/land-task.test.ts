import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { advanceGoal, revertLanded } from "../../../src/system/git/land-task.ts";
import { startGoal } from "../../../src/system/git/start-goal.ts";
import { candidateFor, checkoutState, GOAL, git, land, open, project, read, work, write } from "./fixture.ts";

test("a goal starts once, with the user's changes if asked, and needs a commit", async () => {
  const { top, repo } = await project();
  write(top, { "a.txt": "mine", "new.txt": "", ".env": "", "system-agents/x": "" });
  git(top, "add", "system-agents");
  const before = checkoutState(top);
  const base = await startGoal(repo, GOAL, { takeChanges: true, copy: [".env"] });
  expect(git(top, "diff", "--name-only", "main", base)).toBe("a.txt\nnew.txt");
  const landed = await land(repo, "T-2", { b: "" });
  expect(await startGoal(repo, GOAL, { takeChanges: true })).toBe(base);
  expect(git(top, "rev-parse", GOAL)).toBe(landed);
  expect(checkoutState(top)).toEqual(before);
  const empty = await project({}, { committed: false });
  await expect(startGoal(empty.repo, GOAL, { takeChanges: false })).rejects.toThrow(/need a commit/);
});

test("a task lands once, and again only with new work", async () => {
  const { top, repo } = await project();
  await startGoal(repo, GOAL, { takeChanges: false });
  await open(repo, "bob", "T-2");
  expect(await candidateFor(repo, "T-2")).toEqual({ kind: "empty" });
  await work(repo, "eve", "T-3", { c: "" });
  const stale = await candidateFor(repo, "T-3");
  const first = await land(repo, "T-2", { b: "1" });
  expect(await advanceGoal(repo, GOAL, stale)).toBe(false);
  await land(repo, "T-3");
  expect(await candidateFor(repo, "T-2")).toEqual({ kind: "landed", commit: first });
  await work(repo, "bob", "T-2", { b: "2" });
  git(top, "switch", "-q", GOAL);
  await land(repo, "T-2");
  expect([git(top, "show", `${GOAL}:b`), read(top, "b"), git(top, "status", "-sb")]).toEqual(["2", "2", `## ${GOAL}`]);
});

test("an undone task loses all its landings and starts afresh, unless others built on it", async () => {
  const { top, repo } = await project();
  await startGoal(repo, GOAL, { takeChanges: false });
  await land(repo, "T-2", { b: "1" });
  const other = await land(repo, "T-3", { c: "1" });
  const last = await land(repo, "T-2", { b: "2", d: "" });
  const undone = await revertLanded(repo, GOAL, last);
  expect(await revertLanded(repo, GOAL, last)).toEqual(undone);
  expect(git(top, "diff", "--name-only", "main", GOAL)).toBe("c");
  expect(await candidateFor(repo, "T-2")).toEqual({ kind: "empty" });
  expect(existsSync(join((await open(repo, "bob", "T-2")).path, "d"))).toBe(false);
  await land(repo, "T-2", { b: "2", c: "2" });
  expect(await revertLanded(repo, GOAL, other)).toEqual({ kind: "conflict", files: ["c"] });
});
