import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import {
  keepSnapshots,
  keptSnapshots,
  moveSnapshotsOutOfRefs,
  pruneSnapshots,
} from "../../../src/system/git/kept-snapshots.ts";
import { AGENTS_GIT, withoutOthers } from "../../../src/system/git/others-changes.ts";
import { changedFiles, keptSnapshot, knownSpans, snapshot, spansDiff } from "../../../src/system/git/snapshot.ts";
import { LARGEST_UNTRACKED } from "../../../src/system/git/snapshot-index.ts";
import { undoSpans } from "../../../src/system/git/undo-spans.ts";
import { withoutGc } from "../../../src/system/git/without-gc.ts";
import { checkoutState, commit, git, LINES, project, read, write } from "./fixture.ts";

async function turn(repo, files) {
  const before = await snapshot(repo);
  write(repo.project, files);
  return { before, after: await snapshot(repo) };
}

const undo = (repo, spans, keep = []) => undoSpans(repo, spans, { keep, copyTo: join(repo.gitDir, "copies") });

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

test("a snapshot that directly follows another sees an edit of the same size, and outlives a gc between them", async () => {
  const { top, repo } = await project();
  write(top, { "new.txt": "one" });
  const first = await keptSnapshot(repo);
  expect(await keptSnapshot(repo)).toBe(first);
  write(top, { "new.txt": "two" });
  const unkept = await snapshot(repo);
  git(top, "gc", "--quiet", "--prune=now");
  expect(await keptSnapshot(repo)).toBe(unkept);
  expect([first, unkept].map((tree) => git(top, "show", `${tree}:new.txt`))).toEqual(["one", "two"]);
});

test("a subfolder of a repository with no commit can be diffed and undone", async () => {
  const { dir, repo } = await project({}, { folder: "sub dir", committed: false });
  const span = await turn(repo, { "a.txt": null, "lib/ü.txt": "new\n", "../other": "", "system-agents/x": "" });
  expect(await changedFiles(repo, span)).toEqual(["a.txt", "lib/ü.txt"]);
  expect(await spansDiff(repo, [span])).toContain("+++ b/lib/ü.txt");
  expect(await undo(repo, [span])).toEqual({ kind: "undone", files: ["a.txt", "lib/ü.txt"] });
  expect(read(dir, "a.txt")).toBe(LINES);
  expect(["lib", "../other", "system-agents/x"].map((name) => existsSync(join(dir, name)))).toEqual([
    false,
    true,
    true,
  ]);
});

test("kept snapshots are in no ref, outlive gc, and go when they are old and not needed", async () => {
  const { top, repo } = await project();
  const spans = [await edit(repo, "1", "one"), await edit(repo, "5", "five")];
  for (const { before, after } of spans) await keepSnapshots(repo, [before, after]);
  await edit(repo, "9", "nine");
  git(top, "gc", "-q", "--prune=now");
  expect(await spansDiff(repo, spans)).toMatch(/\+one.*\+five/s);
  expect(git(top, "show", `${await snapshot(repo)}:a.txt`)).toContain("nine");
  expect(git(top, "for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");

  await pruneSnapshots(repo, Object.values(spans[1]), Date.now() + 31 * 24 * 3600_000);
  git(top, "gc", "-q", "--prune=now");
  expect(await knownSpans(repo, spans)).toEqual([spans[1]]);
  expect(await spansDiff(repo, spans)).toMatch(/cannot be shown.*\+five/s);
  expect(git(top, "fsck", "--no-dangling")).toBe("");
});

test("the snapshot refs of release 0.1.0 are moved into a pack", async () => {
  const { top, repo } = await project();
  const { after } = await edit(repo, "1", "one");
  git(top, "update-ref", `refs/rounds/0123abcd/T-001/${after}`, after);
  await moveSnapshotsOutOfRefs(repo);
  git(top, "gc", "-q", "--prune=now");
  expect([git(top, "for-each-ref", "refs/rounds"), keptSnapshots(repo)]).toEqual(["", [after]]);
  expect(git(top, "show", `${after}:a.txt`)).toContain("one");
});

test("untracked files that are secret, large or newly ignored are in no snapshot, and tracked ones are", async () => {
  const { top, repo } = await project({ "test.key": "old", "big.bin": "" });
  const big = "x".repeat(LARGEST_UNTRACKED + 1);
  write(top, {
    ".env": "A=1",
    "web/.env.local": "A=1",
    ".env.example": "A=",
    "dump[1].bin": big,
    "notes.txt": "first",
  });
  await snapshot(repo);
  const span = await turn(repo, {
    ".gitignore": "notes.txt",
    "notes.txt": "second",
    "test.key": "new",
    "big.bin": big,
  });
  expect(await changedFiles(repo, span)).toEqual([".gitignore", "big.bin", "test.key"]);
  const files = git(top, "ls-tree", "-r", "--name-only", await snapshot(repo, { forgetIgnored: true }));
  expect(files.split("\n")).toEqual([".env.example", ".gitignore", "a.txt", "big.bin", "test.key"]);
});

test("the user's commits during a turn, and their edits after a crash, are not the turn's", async () => {
  const { top, repo } = await project({ "old.txt": "" });
  const [head, before] = [git(top, "rev-parse", "HEAD"), await snapshot(repo)];
  commit(top, { "users.txt": "", "old.txt": null, "a.txt": LINES.replace("1", "user") });
  vi.stubEnv("GIT_REFLOG_ACTION", AGENTS_GIT.GIT_REFLOG_ACTION);
  commit(top, { "agents.txt": "" });
  await edit(repo, "9", "agent");
  const goneAt = Date.now();
  await new Promise((resolve) => setTimeout(resolve, 30));
  write(top, { "later.txt": "" });
  const span = await withoutOthers(repo, { before, after: await snapshot(repo) }, { head, goneAt });
  expect(await changedFiles(repo, span)).toEqual(["a.txt", "agents.txt"]);
  expect((await spansDiff(repo, [span])).match(/^[-+]\w+/gm)).toEqual(["-9", "+agent"]);
});

test("undo spares the files to keep, and copies the others first", async () => {
  const { top, repo } = await project();
  const span = await turn(repo, { "a.txt": "agent", "notes/mine.md": "mine", "b.txt": "b" });
  expect(await undo(repo, [span], [join(top, "notes")])).toEqual({ kind: "undone", files: ["a.txt", "b.txt"] });
  const files = ["a.txt", "notes/mine.md", ".git/copies/a.txt", ".git/copies/b.txt"];
  expect(files.map((file) => read(top, file))).toEqual([LINES, "mine", "agent", "b"]);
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
  expect(await undo(repo, spans)).toEqual({ kind: "undone", files: ["a.txt"] });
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
  expect(await undo(repo, spans)).toEqual({ kind: "conflict", files: ["a.txt"] });
  expect(checkoutState(top)).toEqual(before);
});

test("undo neither deletes nor overwrites the user's ignored files", async () => {
  const { top, repo } = await project({ ".gitignore": "private\n", private: "secret" });
  const unhiding = await turn(repo, { ".gitignore": "", "b.txt": "" });
  expect(await undo(repo, [unhiding])).toEqual({ kind: "undone", files: [".gitignore", "b.txt"] });
  expect(read(top, "private")).toBe("secret");

  const deleting = await turn(repo, { "a.txt": null });
  write(top, { ".gitignore": "a.txt\n", "a.txt": "mine" });
  expect(await undo(repo, [deleting])).toEqual({ kind: "conflict", files: ["a.txt"] });
  expect(read(top, "a.txt")).toBe("mine");
});

test("git gc does not run while objects are written that no ref names yet", async () => {
  const { top, repo } = await project();
  await withoutGc(repo, async () => expect(() => git(top, "gc", "--prune=now")).toThrow(/already running/));
  expect(git(top, "gc", "-q", "--prune=now")).toBe("");
});

test("an undo that git cannot write in full leaves every file as it was", async () => {
  const { top, repo } = await project({ "z.txt": "old" });
  const span = await turn(repo, { "a.txt": "new", "new.txt": "", "z.txt": "new" });
  write(top, { ".git/info/attributes": "z.txt filter=big\n" });
  for (const [key, value] of Object.entries({ clean: "cat", smudge: "false", required: "true" }))
    git(top, "config", `filter.big.${key}`, value);
  const before = checkoutState(top);
  await expect(undo(repo, [span])).rejects.toThrow("left as they were");
  expect(checkoutState(top)).toEqual(before);
  git(top, "config", "filter.big.smudge", "cat");
  expect(await undo(repo, [span])).toEqual({ kind: "undone", files: ["a.txt", "new.txt", "z.txt"] });
});

test("a change that the user has staged is undone in the index too, and their own staged edit stays", async () => {
  const { top, repo } = await project();
  const span = await turn(repo, { "a.txt": LINES.replace("1", "one"), "b.txt": "b" });
  await edit(repo, "9", "mine");
  git(top, "add", "-A");
  await undo(repo, [span]);
  expect([git(top, "status", "-s"), git(top, "show", ":a.txt")]).toEqual(["M  a.txt", `${LINES.slice(0, -2)}mine`]);
});

test("undo does not put a file back over a folder that has an ignored file of the user's", async () => {
  const { top, repo } = await project({ ".gitignore": "*.db", data: "a file" });
  const span = await turn(repo, { data: null, "data/a.txt": "" });
  write(top, { "data/mine.db": "mine" });
  expect(await undo(repo, [span])).toEqual({ kind: "conflict", files: ["data/mine.db"] });
});
