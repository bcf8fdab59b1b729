import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { liveRun, tryLock } from "../../src/store/lock/lock.ts";
import { openWorkspace } from "../../src/store/workspace.ts";
import { scratch } from "../support/scratch.ts";

const git = (cwd, ...args) => execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@b.c", ...args], { cwd });
const OLD = { "p/system-agents/.local/turns/1.jsonl": "a transcript" };

function inGit(files = OLD) {
  const folder = scratch(files).path;
  git(join(folder, "p"), "init", "-q");
  return folder;
}

test("the .local of an earlier release is moved whole, and survives git clean and a renamed project", () => {
  const folder = inGit();
  expect(openWorkspace(join(folder, "p/system-agents")).local()).toBe(
    join(folder, "p/.git/rounds/local/system-agents"),
  );
  expect(existsSync(join(folder, "p/system-agents/.local"))).toBe(false);
  git(join(folder, "p"), "clean", "-fdxq");
  renameSync(join(folder, "p"), join(folder, "q"));
  expect(readFileSync(openWorkspace(join(folder, "q/system-agents")).local("turns/1.jsonl"), "utf8")).toBe(
    "a transcript",
  );
});

test("a git init during a run leaves its lock in place, and afterwards every process follows the move", () => {
  const root = join(scratch(OLD).path, "p/system-agents");
  const running = openWorkspace(root);
  const lock = tryLock(running, "run");
  git(running.project, "init", "-q");
  expect(liveRun(openWorkspace(root))?.pid).toBe(process.pid);
  expect(openWorkspace(root).local()).toBe(join(root, ".local"));
  lock.release();
  expect(openWorkspace(root).local()).toContain("/.git/");
  expect(running.local()).toContain("/.git/");
});

test("each workspace of a repository, and each linked worktree, has its own", () => {
  const folder = inGit({ "p/a/x": "", "p/b/x": "" });
  git(join(folder, "p"), "commit", "-q", "--allow-empty", "-m", "Start");
  git(join(folder, "p"), "worktree", "add", "-q", "../linked");
  const places = ["p/a/team", "p/b/team", "p/team", "linked/team"].map((root) =>
    openWorkspace(join(folder, root)).local(),
  );
  expect(new Set(places).size).toBe(4);
  for (const place of places) expect(place).toContain(join(folder, "p/.git/"));
});
