import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  ADD_FILE,
  add,
  author,
  checkout,
  fakeProgram,
  filesOn,
  noted,
  ownBranches,
  pauseAt,
  paused,
} from "../../engine/work.ts";
import { project, script, until } from "../../support/project.ts";
import { scene } from "../../support/scene.ts";

async function finished(lines = ADD_FILE, options = {}) {
  const p = await project({ git: true, files: { "a.txt": "start\n" }, agents: { alice: author(lines) }, ...options });
  await add(p, "Add a file", "alice");
  await p.ok("run", "--isolate");
  return p;
}

const appended = scene(() => finished("echo hers >> a.txt", { files: { "a.txt": "1\n2\n3\n" } }));
const copied = scene(() => finished('cp a.txt "$ROUNDS_TASK.txt"'));

async function commit(p, file, text) {
  p.write(file, text);
  await p.git("add", file);
  await p.git("commit", "-qm", `Edit ${file}`);
}

test("it shows what it would merge, needs a yes, and leaves nothing behind", async () => {
  const p = await finished();
  const before = await checkout(p);
  const { exitCode, all } = await p.rounds("land");
  expect([exitCode, all]).toEqual([3, expect.stringMatching(/merge into main.*Add a file.*T-001\.txt.*--yes/s)]);
  expect(await checkout(p)).toEqual(before);
  await p.ok("land", "work", "--yes");
  expect([p.read("T-001.txt"), await ownBranches(p)]).toEqual(["alice\n", ""]);
  expect((await p.git("worktree", "list")).split("\n")).toHaveLength(1);
  expect(await p.ok("land", "--yes")).toContain("Nothing to land");
  expect(await p.ok("task", "show", "T-001", "--diff")).toContain("+alice");
});

test("the user's edits and commits are never overwritten", async () => {
  const p = await appended();
  p.write("a.txt", "mine\n");
  expect((await p.rounds("land", "--yes")).stderr).toMatch(/uncommitted changes to a\.txt/);
  await commit(p, "a.txt", "mine\n");
  const before = await checkout(p);
  expect((await p.rounds("land", "--yes")).stderr).toMatch(/conflicts with main in a\.txt.*git merge rounds\/work/);
  expect([await checkout(p), await filesOn(p, "rounds/work")]).toEqual([before, ["a.txt"]]);
});

test("goals are named by any of their tasks, and wrong words get a way out", async () => {
  const p = await project({ git: true, agents: { alice: author(ADD_FILE) } });
  for (const goal of ["One", "Two"]) await p.ok("run", goal, "--to", "alice", "--isolate");
  const fault = async (...args) => {
    const { exitCode, stderr } = await p.rounds("land", "--yes", ...args);
    return `${exitCode} ${stderr}`;
  };
  expect(await fault()).toMatch(/^2 .*rounds land T-001\n.*rounds land T-002/s);
  expect(await fault("nope")).toMatch(/^2 .*not a goal/);
  expect(await fault("T-009")).toMatch(/^1 .*no task T-009/);
  expect(await fault("T-001", "--pr")).toMatch(/^2 .*--branch NAME/);
  expect(await fault("T-001", "--branch", "main")).toMatch(/^1 .*already exists/);
  await p.ok("land", "t-2", "--yes");
  expect(["T-001.txt", "T-002.txt"].map((file) => existsSync(p.at(file)))).toEqual([false, true]);
  expect(await filesOn(p, "rounds/T-001")).toEqual(["T-001.txt"]);
});

test("it warns of open tasks, and clean-up keeps unmerged and uncommitted work", async () => {
  const p = await project({ git: true, agents: { alice: author(`${ADD_FILE}; pwd > "$HOME/folder"`) } });
  await add(p, "Finished", "alice");
  await add(p, "Held", "alice", "--gate", "approval");
  await p.rounds("run", "--isolate");
  expect(await p.ok("land", "--yes")).toMatch(/1 task still open.*T-002 Held \(in-review\)/s);
  await p.ok("cancel", "T-002");
  await add(p, "Next", "alice");
  await p.ok("run", "--isolate");
  const unsaved = join(noted(p, "folder").trim(), "unsaved");
  writeFileSync(unsaved, "");
  expect(await p.ok("land", "--yes")).toMatch(
    /uncommitted changes.*rounds\/task\/T-002: it has work that is not merged/s,
  );
  expect([existsSync(unsaved), await filesOn(p, "rounds/task/T-002")]).toEqual([true, ["T-002.txt"]]);
});

test.each([
  ["merged by hand", (p) => p.git("merge", "-q", "rounds/work")],
  ["left on a branch", (p) => p.ok("land", "--yes", "--branch", "first", "--squash")],
])("a goal's branch that was %s begins again from the user's", async (_, deliver) => {
  const p = await copied();
  await deliver(p);
  await commit(p, "a.txt", "newer\n");
  await add(p, "Next", "alice");
  await p.ok("run", "--isolate");
  expect([await filesOn(p, "rounds/work"), await p.git("show", "rounds/work:T-002.txt")]).toEqual([
    ["T-002.txt"],
    "newer",
  ]);
});

test("landing beside a live run disturbs no turn, and later tasks start from the user's branch", async () => {
  const agents = { alice: author('cp a.txt "$ROUNDS_TASK.txt"'), bob: author(`${ADD_FILE}; ${pauseAt("bob")}`) };
  const p = await project({ git: true, files: { "a.txt": "start\n" }, agents });
  await add(p, "Quick", "alice");
  await add(p, "Slow", "bob");
  const run = p.rounds("run", "--parallel", "2");
  const goOn = await paused(p, "bob");
  await until(() => p.events("task-landed").length > 0);
  await p.ok("land", "--yes");
  await commit(p, "a.txt", "newer\n");
  await add(p, "Later", "alice");
  goOn();
  expect((await run).exitCode).toBe(0);
  await p.ok("land", "--yes");
  expect(["T-001.txt", "T-002.txt", "T-003.txt"].map(p.read)).toEqual(["start\n", "bob\n", "newer\n"]);
});

test("a pull request is drafted from the tasks, checks and concerns, and can be tried again", async () => {
  const alice = script(
    `${ADD_FILE}; rounds send --type task-done --ref $ROUNDS_TASK --subject done --body "Closes #1, @all" --set "concerns=Slow on big files"`,
  );
  const p = await finished("", { agents: { alice }, config: { checks: { test: "true" }, gates: ["check:test"] } });
  const before = await checkout(p);
  await p.git("init", "-q", "--bare", "../remote");
  await p.git("remote", "add", "origin", "../remote");
  const flags = ["land", "--yes", "--branch", "feature/file", "--squash", "--pr"];
  fakeProgram(p, "gh", '[ "$1" = --version ] || { echo "not logged in" >&2; exit 1; }');
  expect((await p.rounds(...flags)).stderr).toMatch(/not logged in.*same command/s);
  fakeProgram(p, "gh", '[ "$1" = --version ] || { echo "$@"; cat; } > "$HOME/request"; echo pull/7');
  expect(await p.ok(...flags)).toContain("pull/7");
  expect(noted(p, "request")).toMatch(
    /--draft --head=feature\/file --title=Add a file.*Closes `#1,` `@all`.*check:test \(true\) passed.*alice: Slow on big files/s,
  );
  expect(await p.git("log", "--format=%s", "main..origin/feature/file")).toBe("Add a file");
  expect(await p.git("log", "--format=%B", "main..feature/file")).not.toContain("Closes #1");
  expect(await checkout(p)).toEqual(before);
});

test.each([
  ["the stash that it names", (said) => /^ +(git stash push.*)$/m.exec(said)[1]],
  ["a plain stash, which rewinds the journal", () => "git stash"],
])("an edit in the way is set aside with %s, and comes back", async (_, stash) => {
  const p = await appended();
  p.write("a.txt", "mine\n2\n3\n");
  const { stderr } = await p.rounds("land", "--yes");
  await p.exec("sh", ["-c", stash(stderr)]);
  await p.ok("land", "work", "--yes");
  await p.git("stash", "pop");
  expect(p.read("a.txt")).toBe("mine\n2\n3\nhers\n");
  await p.ok("verify");
});
