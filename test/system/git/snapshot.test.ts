import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { removePrivateRefs } from "../../../src/system/git/clean-up.ts";
import { changedFiles, keepSpan, snapshot, spansDiff, undoSpans } from "../../../src/system/git/snapshot.ts";
import { checkoutState, git, LINES, project, read, write } from "./fixture.ts";

async function turn(repo, files) {
  const before = await snapshot(repo);
  write(repo.project, files);
  return { before, after: await snapshot(repo) };
}

const edit = (repo, from, to) => turn(repo, { "a.txt": read(repo.project, "a.txt").replace(from, to) });

test("a snapshot holds tracked and untracked files, and the user's checkout does not notice it", async () => {
  const { top, repo } = await project({ ".gitignore": "*.log\nsystem-agents/\n" });
  write(top, { "kept.log": "", "noise.log": "", "né w.txt": "" });
  git(top, "add", "-f", "kept.log");
  git(top, "init", "-q", "nested");
  const before = checkoutState(top);
  const trees = await Promise.all([snapshot(repo), snapshot(repo), snapshot(repo)]);
  expect(new Set(trees).size).toBe(1);
  expect(git(top, "ls-tree", "-r", "--name-only", trees[0])).toBe(".gitignore\na.txt\nkept.log\nné w.txt");
  expect(checkoutState(top)).toEqual(before);
});

test("a subfolder of a repository with no commit can be diffed and undone", async () => {
  const { dir, repo } = await project({}, { folder: "sub dir", committed: false });
  const span = await turn(repo, { "a.txt": null, "lib/ü.txt": "new\n", "../other": "", "system-agents/x": "" });
  expect(await changedFiles(repo, span)).toEqual(["a.txt", "lib/ü.txt"]);
  expect(await spansDiff(repo, [span])).toContain("+++ b/lib/ü.txt");
  expect(await undoSpans(repo, [span])).toEqual({ kind: "undone", files: ["a.txt", "lib/ü.txt"] });
  expect(read(dir, "a.txt")).toBe(LINES);
  expect(["lib", "../other", "system-agents/x"].map((name) => existsSync(join(dir, name)))).toEqual([
    false,
    true,
    true,
  ]);
});

test("kept spans outlive gc until the private refs are removed, and snapshots go on after it", async () => {
  const { top, repo } = await project();
  const span = await edit(repo, "1", "one");
  await keepSpan(repo, "T-001/turn 1", span);
  await edit(repo, "9", "nine");
  git(top, "gc", "-q", "--prune=now");
  expect(await spansDiff(repo, [span])).toContain("+one");
  expect(git(top, "show", `${await snapshot(repo)}:a.txt`)).toContain("nine");
  expect(git(top, "log", "--all", "--format=%s")).toBe("Begin");
  await removePrivateRefs(repo);
  expect(git(top, "for-each-ref", "refs/rounds")).toBe("");
});

test("a task's diff and undo pass over what others did between its turns", async () => {
  const { top, repo } = await project();
  const first = await edit(repo, "1", "draft");
  await edit(repo, "5", "user");
  git(top, "add", "a.txt");
  const staged = git(top, "diff", "--cached");
  const spans = [first, await edit(repo, "draft", "one"), await edit(repo, "9", "nine")];
  const diff = await spansDiff(repo, spans);
  expect(diff.match(/^(diff|[-+]\w+)/gm)).toEqual(["diff", "-1", "+one", "-9", "+nine"]);
  expect(await undoSpans(repo, spans)).toEqual({ kind: "undone", files: ["a.txt"] });
  expect(read(top, "a.txt")).toBe(LINES.replace("5", "user"));
  expect(git(top, "diff", "--cached")).toBe(staged);
});

test("turns that build on another's edit are shown one after the other, and undo changes nothing", async () => {
  const { top, repo } = await project();
  const first = await edit(repo, "1", "one");
  await edit(repo, "one", "user");
  const spans = [first, await turn(repo, { "a.txt": LINES.replace("1", "last"), "b.txt": "" })];
  expect((await spansDiff(repo, spans)).match(/^[-+]\w+/gm)).toEqual(["-1", "+one", "-user", "+last"]);
  const before = checkoutState(top);
  expect(await undoSpans(repo, spans)).toEqual({ kind: "conflict", files: ["a.txt"] });
  expect(checkoutState(top)).toEqual(before);
});

test("undo neither deletes nor overwrites the user's ignored files", async () => {
  const { top, repo } = await project({ ".gitignore": ".env\n", ".env": "secret" });
  const unhiding = await turn(repo, { ".gitignore": "", "b.txt": "" });
  expect(await undoSpans(repo, [unhiding])).toEqual({ kind: "undone", files: [".gitignore", "b.txt"] });
  expect(read(top, ".env")).toBe("secret");

  const deleting = await turn(repo, { "a.txt": null });
  write(top, { ".gitignore": "a.txt\n", "a.txt": "mine" });
  expect(await undoSpans(repo, [deleting])).toEqual({ kind: "conflict", files: ["a.txt"] });
  expect(read(top, "a.txt")).toBe("mine");
});
