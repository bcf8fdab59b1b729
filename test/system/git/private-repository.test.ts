import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { recordBranch } from "../../../src/system/git/branches.ts";
import { catchUp } from "../../../src/system/git/catch-up.ts";
import { cleanUp } from "../../../src/system/git/clean-up.ts";
import { previewLanding, unlandedGoals } from "../../../src/system/git/land-goal.ts";
import { advanceGoal } from "../../../src/system/git/land-task.ts";
import { worktreesFolder } from "../../../src/system/git/places.ts";
import { startGoal } from "../../../src/system/git/start-goal.ts";
import { candidateFor, commit, GOAL, git, LINES, land, open, read, save, started, work, write } from "./fixture.ts";

const TASK = "rounds/task/T-2";

test("an agent can use git on its own branch, and nothing that it does there moves a ref of the user's", async () => {
  const { root, top, repo } = await started({ ".gitignore": "dist/\n", "old.log": "" });
  git(root, "init", "-q", "--bare", "remote.git");
  git(top, "remote", "add", "origin", join(root, "remote.git"));
  git(top, "tag", "-am", "One", "v1");
  const { path } = await open(repo, "bob", "T-2");
  const refs = git(top, "for-each-ref");

  git(path, "mv", "a.txt", "b.txt");
  write(path, { "dist/app.js": "", ".gitignore": "dist/\n*.log\n" });
  git(path, "add", "-f", "dist/app.js");
  git(path, "rm", "-q", "--cached", "old.log");
  git(path, "commit", "-qam", "Mine");
  expect(git(path, "diff", "--name-status", "main", "--", "*.txt")).toBe("R100\ta.txt\tb.txt");
  expect(git(path, "describe")).toMatch(/^v1-1-/);
  write(path, { "b.txt": "tried" });
  git(path, "stash");
  git(path, "update-ref", "refs/heads/main", "HEAD");
  git(path, "tag", "-f", "v1");
  expect(() => git(path, "push", "origin", "HEAD")).toThrow(/origin/);
  expect(git(top, "for-each-ref")).toBe(refs);

  await save(repo, path);
  expect(git(top, "diff", "--name-status", "--no-renames", "main", TASK).split("\n")).toEqual([
    "M\t.gitignore",
    "D\ta.txt",
    "A\tb.txt",
    "A\tdist/app.js",
    "D\told.log",
  ]);
  await open(repo, "bob", "T-2");
  expect([git(path, "rev-parse", "main"), git(path, "status", "-s")]).toEqual([git(top, "rev-parse", "main"), ""]);
  expect(git(path, "show", "stash:b.txt")).toBe("tried");
  expect((await cleanUp(repo)).kept[0]).toEqual({ what: path, why: expect.stringContaining("stash") });
});

test("the bot runs no program that a worktree names, and follows none of its links", async () => {
  const { root, top, repo } = await started({ ".gitattributes": "*.up filter=up\n", "up.sh": "tr a-z A-Z" });
  git(top, "config", "filter.up.clean", "sh up.sh");
  write(top, { "local/settings": "mine" });
  const { path } = await open(repo, "bob", "T-2", ["local/settings"]);
  const trap = `touch "${root}/ran"; cat`;
  git(path, "init", "-q", "inner");
  for (const folder of [path, join(path, "inner")]) {
    for (const key of ["core.fsmonitor", "filter.up.clean"]) git(folder, "config", key, trap);
  }
  write(path, { "up.sh": trap, "x.up": "quiet", local: null, ".git/refs": null, ".git/info": null });
  mkdirSync(join(root, "outside"));
  for (const link of ["local", ".git/refs", ".git/info"]) symlinkSync(join(root, "outside"), join(path, link));

  await save(repo, path);
  await open(repo, "bob", "T-2", ["local/settings"]);
  expect(git(top, "show", `${TASK}:x.up`)).toBe("QUIET");
  expect([existsSync(join(root, "ran")), readdirSync(join(root, "outside"))]).toEqual([false, []]);
  expect(read(path, ".git/config")).not.toContain("touch");
});

test("work goes on through the user's git gc, whenever it comes", async () => {
  const { top, repo } = await started();
  const gc = () => [git(top, "reflog", "expire", "--expire=now", "--all"), git(top, "gc", "-q", "--prune=now")];
  const { path } = await open(repo, "bob", "T-2");
  commit(path, { b: "b" });
  gc();
  await save(repo, path);
  const pruned = await candidateFor(repo, "T-2");
  gc();
  expect(await advanceGoal(repo, GOAL, pruned)).toBe(false);
  await land(repo, "T-2");
  gc();
  await land(repo, "T-3", { c: "c" });
  expect(git(path, "log", "--format=%s", "main..")).toBe("Do T-2");
  expect(git(top, "log", "--format=%s", GOAL)).toBe("Do T-3\nDo T-2\nBegin");
});

test("the user can check out a task's branch and commit to it while its agent works", async () => {
  const { top, repo } = await started();
  const path = await work(repo, "bob", "T-2", { b: "b" });
  git(top, "switch", "-q", TASK);
  commit(top, { "a.txt": LINES.replace("1", "user") }, "Mend the first line");
  write(path, { "a.txt": LINES.replace("9", "bob") });
  await save(repo, path);
  expect([read(top, "a.txt"), git(top, "status", "-sb")]).toEqual([
    LINES.replace("1", "user").replace("9", "bob"),
    `## ${TASK}`,
  ]);
  expect(git(top, "log", "-1", "--format=%B")).toContain("Mend the first line");
});

test("a checkout of the goal's branch is not taken for a merge, and stays behind if its edits are in the way", async () => {
  const { top, repo } = await started();
  const first = await land(repo, "T-2", { b: "1" });
  git(top, "switch", "-q", GOAL);
  expect(await startGoal(repo, GOAL, { takeChanges: false })).toBe(git(top, "rev-parse", "main"));
  write(top, { b: "mine" });
  await land(repo, "T-3", { b: "2" });
  expect([read(top, "b"), git(top, "rev-parse", "HEAD"), git(top, "show", `${GOAL}:b`)]).toEqual(["mine", first, "2"]);
  expect(git(top, "branch", "--show-current")).toMatch(/^rounds\/saved\/T-001-/);
});

test.each([[GOAL], [TASK], ["--detach", GOAL]])(
  "work that the user looks at with git switch %s is not merged",
  async (...to) => {
    const { top, repo } = await started();
    const landed = await land(repo, "T-2", { b: "" });
    git(top, "switch", "-q", ...to);
    await cleanUp(repo);
    expect(await startGoal(repo, GOAL, { takeChanges: false })).toBe(git(top, "rev-parse", "main"));
    expect([git(top, "rev-parse", GOAL), await unlandedGoals(repo)]).toEqual([landed, [GOAL]]);
    await expect(previewLanding(repo, GOAL)).rejects.toThrow("git switch main");
  },
);

test("a commit from another branch stays a parent when the task lands", async () => {
  const { top, repo } = await started();
  const moved = commit(top, { mine: "" });
  const path = await work(repo, "bob", "T-2", { b: "" });
  await catchUp(repo, path, { commit: moved });
  await save(repo, path);
  await land(repo, "T-2");
  expect(git(top, "merge-base", "main", GOAL)).toBe(moved);
});

test("a git worktree that release 0.1.0 left in the middle of a merge opens with all its work", async () => {
  const { top, repo } = await started();
  const path = join(worktreesFolder(repo), "eve");
  git(top, "worktree", "add", "-q", "-b", "rounds/task/T-3", path, GOAL);
  writeFileSync(`${path}.workspace`, repo.workspace);
  writeFileSync(`${path}.json`, JSON.stringify({ branch: "rounds/task/T-3", lockfiles: "x", copied: [".env"] }));
  recordBranch(repo, "rounds/task/T-3");
  commit(path, { "a.txt": "eve\n" }, "T-3: Hers\n\nRounds-Draft: hooks not run");
  git(top, "switch", "-q", GOAL);
  commit(top, { "a.txt": "bob\n" }, "T-2: His\n\nRounds-Task: T-2 rounds/task/T-2");
  git(top, "switch", "-q", "main");
  expect(() => git(path, "merge", GOAL)).toThrow();
  write(path, { "a.txt": "both\n", untracked: "u", ".env": "secret" });

  expect(await save(repo, path)).toMatchObject({ kind: "committed", files: ["a.txt", "untracked"] });
  expect([git(top, "worktree", "list").split("\n").length, read(path, ".env")]).toEqual([1, "secret"]);
  expect(await candidateFor(repo, "T-2")).toMatchObject({ kind: "landed" });
  await land(repo, "T-3");
  expect(git(top, "show", `${GOAL}:a.txt`)).toBe("both");
});

test("a checkout that was cut off is not taken for work", async () => {
  const { top, repo } = await started();
  const path = await work(repo, "bob", "T-2", { b: "b" });
  const record = JSON.parse(read(path, "../bob.json"));
  write(path, { "../bob.json": JSON.stringify({ ...record, head: undefined, branch: undefined }), half: "" });
  rmSync(join(path, "b"));
  await open(repo, "bob", "T-2");
  expect([read(path, "b"), git(path, "status", "-s"), git(top, "branch", "--list", "rounds/saved/*")]).toEqual([
    "b",
    "",
    "",
  ]);
});
