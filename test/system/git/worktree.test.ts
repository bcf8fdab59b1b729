import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { catchUp } from "../../../src/system/git/catch-up.ts";
import { cleanUp } from "../../../src/system/git/clean-up.ts";
import { findRepo } from "../../../src/system/git/repo.ts";
import { startGoal } from "../../../src/system/git/start-goal.ts";
import { branchDiff, openWorktree, setUpWorktree } from "../../../src/system/git/worktree.ts";
import {
  candidateFor,
  checkoutState,
  GOAL,
  git,
  hook,
  land,
  open,
  read,
  runHooks,
  save,
  started,
  work,
  write,
} from "./fixture.ts";

test("16 agents open, commit and land at once, away from the user's checkout", async () => {
  const { root, top, dir, repo } = await started({}, { folder: "app" });
  const before = checkoutState(top);
  const names = Array.from({ length: 16 }, (_, n) => `agent-${n}`);
  const paths = await Promise.all(names.map((name, n) => work(repo, name, `T-${n}`, { [name]: name })));
  for (const n of names.keys()) await land(repo, `T-${n}`);
  expect(git(top, "diff", "--name-only", "main", GOAL).split("\n")).toEqual(names.map((name) => `app/${name}`).sort());
  expect(paths[0].startsWith(join(root, "state/rounds/worktrees"))).toBe(true);
  expect(read(paths[0], "../../agent-0.workspace")).toBe(join(dir, "system-agents"));
  expect(checkoutState(top)).toEqual(before);
});

test("a task's files match its branch even if the goal moves while it is checked out", async () => {
  const { top, repo } = await started();
  const first = await land(repo, "T-2", { "slow.txt": "1" });
  const second = await land(repo, "T-3", { c: "" });
  git(top, "update-ref", `refs/heads/${GOAL}`, first);
  write(top, { ".git/info/attributes": "slow.txt filter=lands" });
  git(top, "config", "filter.lands.smudge", `git update-ref refs/heads/${GOAL} ${second}; cat`);
  const { path } = await open(repo, "eve", "T-4");
  expect([git(top, "rev-parse", GOAL), git(path, "status", "-s")]).toEqual([second, ""]);
});

test("a deleted or broken worktree is made again with its committed work, and stray files are kept", async () => {
  const { repo } = await started();
  const path = await work(repo, "bob", "T-2", { b: "b" });
  await setUpWorktree(repo, path, async () => {});
  rmSync(path, { recursive: true });
  expect(await save(repo, path)).toEqual({ kind: "gone" });
  expect(await open(repo, "bob", "T-2")).toMatchObject({ path, needsSetup: true });
  write(path, { ".git": null, c: "unsaved" });
  await open(repo, "bob", "T-2");
  expect(read(path, "b")).toBe("b");
  const rescued = (await cleanUp(repo)).kept.find(({ what }) => what.includes("rescued"));
  expect(read(rescued.what, "c")).toBe("unsaved");
});

test("uncommitted work follows its task through a switch and a swap between agents", async () => {
  const { top, repo } = await started();
  const { path: bob } = await open(repo, "bob", "T-2");
  write(bob, { two: "2" });
  await open(repo, "bob", "T-3");
  expect([git(top, "show", "rounds/task/T-2:two"), existsSync(join(bob, "two"))]).toEqual(["2", false]);
  const { path: eve } = await open(repo, "eve", "T-2");
  write(bob, { three: "3" });
  write(eve, { more: "m" });
  await Promise.all([open(repo, "bob", "T-2"), open(repo, "eve", "T-3")]);
  expect([read(bob, "more"), read(eve, "three")]).toEqual(["m", "3"]);
  expect(await save(repo, bob)).toMatchObject({ kind: "committed", files: ["more", "two"] });
  expect(await save(repo, bob)).toEqual({ kind: "unchanged" });
});

test("work on a branch of the agent's own making, or on none, is not lost", async () => {
  const { top, repo } = await started();
  const { path } = await open(repo, "bob", "T-2");
  git(path, "switch", "-qc", "mine");
  write(path, { b: "b\n" });
  await save(repo, path);
  expect(await branchDiff(repo, GOAL, "rounds/task/T-2")).toContain("+b\n");
  await openWorktree(repo, { name: "bob", from: GOAL, copy: [] });
  write(path, { notes: "n" });
  await open(repo, "bob", "T-2");
  expect(git(top, "log", "--branches=rounds/saved", "--format=%an", "--", "notes")).toBe("bob");
});

test("copied files and the workspace are never committed, even when the agent stages them", async () => {
  const { top, repo } = await started({ ".gitignore": ".env\ncerts/\n", "config/base": "1" });
  write(top, { ".env": "secret", "certs/key": "k", "config/local": "l" });
  const copy = [".env", "certs", "config", "missing"];
  const { path } = await open(repo, "bob", "T-2", copy);
  expect([".env", "certs/key", "config/local"].map((name) => read(path, name))).toEqual(["secret", "k", "l"]);
  write(path, { ".gitignore": "", "config/base": "2", "system-agents/x": "" });
  git(path, "add", "-A");
  expect(await save(repo, path)).toMatchObject({ files: [".gitignore", "config/base"] });
  write(top, { ".env": "rotated" });
  await open(repo, "bob", "T-2", copy);
  expect(read(path, ".env")).toBe("rotated");
  await expect(open(repo, "bob", "T-2", ["../key"])).rejects.toThrow(/copy names "..\/key"/);
});

test("setup is due until it passes and when a lockfile changes; checks start clean", async () => {
  const { repo } = await started({ "package-lock.json": "1" });
  const checks = (from) => openWorktree(repo, { name: "_checks-1", from, copy: [], setup: "npm ci" });
  const { path } = await checks(GOAL);
  expect((await checks(GOAL)).needsSetup).toBe(true);
  await setUpWorktree(repo, path, async () => write(path, { "deps/lib": "" }));
  write(path, { coverage: "", "a.txt": "mangled" });
  expect((await checks(await land(repo, "T-2", { b: "" }))).needsSetup).toBe(false);
  expect(git(path, "status", "-s")).toBe("?? deps/");
  expect((await checks(await land(repo, "T-3", { "package-lock.json": "2" }))).needsSetup).toBe(true);
});

test("work that a hook refused is safe, and the hook sees all of it again", async () => {
  const { top, repo } = await started();
  git(top, "config", "commit.gpgSign", "true");
  hook(top, "! git diff --cached | grep TODO");
  const { path } = await open(repo, "bob", "T-2");
  write(path, { b: "TODO\n" });
  expect(await save(repo, path)).toEqual({ kind: "hook-failed", output: "+TODO" });
  rmSync(path, { recursive: true });
  await land(repo, "T-3", { other: "" });
  await open(repo, "bob", "T-2");
  await catchUp(repo, path, GOAL);
  write(path, { c: "" });
  await save(repo, path, { hooks: false });
  expect(await save(repo, path)).toMatchObject({ kind: "hook-failed" });
  write(path, { b: "done\n" });
  expect(await save(repo, path)).toMatchObject({ kind: "committed" });
  expect(git(top, "log", "--format=%an %B", `${GOAL}..rounds/task/T-2`)).toBe("bob Work");
  expect(git(top, "diff", "--name-only", GOAL, "rounds/task/T-2")).toBe("b\nc");
});

test.each(["sleep 600", "trap '' TERM; sleep 600"])("a hook that hangs is stopped: %s", async (script) => {
  const { top, repo } = await started();
  hook(top, script);
  const { path } = await open(repo, "bob", "T-2");
  write(path, { b: "b" });
  expect((await save(repo, path, { hooks: runHooks(300) })).output).toContain("timed out");
  expect(git(top, "show", "rounds/task/T-2:b")).toBe("b");
});

test("a conflict goes back to the author and cannot land until its markers are gone", async () => {
  const { top, repo } = await started();
  const example = "<<<<<<< ours\n=======\n>>>>>>> theirs\n";
  const path = await work(repo, "eve", "T-3", { "a.txt": "eve\n", "guide.md": example });
  await land(repo, "T-2", { "a.txt": "bob\n" });
  const conflict = { kind: "conflict", files: ["a.txt"] };
  expect(await candidateFor(repo, "T-3")).toEqual(conflict);
  expect(await catchUp(repo, path, GOAL)).toEqual({ conflicts: ["a.txt"] });
  expect(read(path, "a.txt")).toMatch(/<{7} .*eve.*bob.*>{7} /s);
  expect(await save(repo, path)).toEqual({ kind: "unresolved", files: ["a.txt"] });
  expect(await candidateFor(repo, "T-3")).toEqual(conflict);
  await open(repo, "eve", "T-4");
  await open(repo, "eve", "T-3");
  expect(await catchUp(repo, path, GOAL)).toEqual({ conflicts: ["a.txt"] });
  write(path, { "a.txt": "both\n" });
  expect(await save(repo, path)).toMatchObject({ kind: "committed" });
  await land(repo, "T-3");
  expect(git(top, "show", `${GOAL}:a.txt`)).toBe("both");
});

test("clean-up removes only what is merged and committed", async () => {
  const { top, repo } = await started();
  await land(repo, "T-2", { b: "" });
  await work(repo, "eve", "T-3", { c: "" });
  const { path } = await open(repo, "sam", "T-4");
  write(path, { d: "" });
  git(top, "branch", "rounds/mine");
  expect((await cleanUp(repo, { keep: ["bob"] })).removed).toEqual([join(path, "../eve")]);
  const { removed, kept } = await cleanUp(repo);
  expect(removed).toEqual([join(path, "../bob"), "rounds/task/T-2"]);
  expect(kept.map(({ what }) => what)).toEqual([path, GOAL, "rounds/task/T-3", "rounds/task/T-4"]);
  expect(git(top, "worktree", "list").split("\n")).toHaveLength(1);
});

test("branches from an earlier life of the workspace are set aside, and another workspace's are left alone", async () => {
  const { top, repo } = await started();
  await land(repo, "T-2", { old: "" });
  write(top, { "system-agents/bot/journal.jsonl": '{"at":2}\n', "second/bot/journal.jsonl": '{"at":3}\n' });
  await startGoal(repo, GOAL, { takeChanges: false });
  const { path } = await open(repo, "bob", "T-2");
  expect(existsSync(join(path, "old"))).toBe(false);
  expect(git(top, "branch", "--list", "rounds/saved/*").split("\n")).toHaveLength(2);
  const second = await findRepo(top, "second");
  await expect(startGoal(second, GOAL, { takeChanges: false })).rejects.toThrow(/workspace .*system-agents/);
});
