// Each refusal's advice is taken from its text, and run as it stands.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ADD_FILE, add, author, FIRST_TIME, hook, pauseAt, paused, statuses } from "../../engine/work.ts";
import { project, until } from "../../support/project.ts";

async function finished(lines, { flags = [], files = {}, config = {} } = {}) {
  const agents = { alice: author(lines) };
  const p = await project({ git: true, inPlace: false, files: { "a.txt": "1\n2\n3\n", ...files }, agents, config });
  await p.ok("run", "Do it", "--to", "alice", ...flags);
  return p;
}

async function commit(p, file, text) {
  p.write(file, text);
  await p.git("add", file);
  await p.git("commit", "-qm", `Edit ${file}`);
}

/** Runs the command, which must be refused, and then the part of its answer that matches. */
async function follow(p, command, advice, fill = (line) => line) {
  const { exitCode, all } = await p.rounds(...command.split(" "));
  expect([exitCode === 0, all]).toEqual([false, expect.stringMatching(advice)]);
  return p.exec("sh", ["-ec", fill(advice.exec(all)[0])]);
}

const FINE = { exitCode: 0 };

test("edits in the way are stashed by their very names, and come back", async () => {
  const files = { "[id].txt": "1\n2\n3\n", "i.txt": "" };
  const p = await finished("echo hers >> '[id].txt'", { files });
  for (const file of Object.keys(files)) p.write(file, "mine\n2\n3\n");
  const withYes = (lines) => lines.replace("T-001", "T-001 --yes; grep -q mine i.txt");
  expect(await follow(p, "land --yes", /git \S* ?stash push.*/s, withYes)).toMatchObject(FINE);
  expect(p.read("[id].txt")).toBe("mine\n2\n3\nhers\n");
});

test("a conflict is resolved by hand", async () => {
  const p = await finished("echo hers > a.txt");
  await commit(p, "a.txt", "mine\n");
  expect((await follow(p, "land --yes", /git merge \S+/)).all).toContain("CONFLICT");
  await commit(p, "a.txt", "both\n");
  expect((await p.json("report")).where).toEqual({ kind: "landed" });
});

test("what is staged is committed before a conflict is resolved by hand", async () => {
  const p = await finished("echo hers > a.txt");
  await commit(p, "a.txt", "mine\n");
  await p.git("add", "system-agents");
  const asCommands = (advice) => `git commit -qm Staged; ${advice.split(": ")[1]}`;
  const advice = /Commit what you have staged.*git merge \S+/;
  expect((await follow(p, "land --yes", advice, asCommands)).all).toContain("CONFLICT");
});

test("a landing says to commit the workspace, until it is committed or private", async () => {
  const p = await finished(ADD_FILE);
  const landAnother = async () => {
    await p.ok("run", "More", "--to", "alice", "--leave-changes");
    return p.ok("land", "--yes");
  };
  await p.git("rm", "-rq", "--cached", "--ignore-unmatch", "system-agents");
  await p.git("commit", "-qm", "Untrack", "--allow-empty");
  expect(await p.ok("land", "--yes")).toMatch(/system-agents\/, which is not committed.*rounds init --private/);
  await p.ok("init", "--private");
  expect(await landAnother()).toMatch(/Merged into main \(\w+\)\.\s*$/);
  await p.git("add", "--force", "system-agents/bot/journal.jsonl");
  await p.git("commit", "-qm", "Track");
  expect(await landAnother()).toMatch(/Merged into main \(\w+\)\.\s*$/);
});

test("a conflict is resolved by an agent", async () => {
  const p = await finished("if grep -q '<<<' a.txt; then echo both; else echo hers; fi > new; mv new a.txt");
  await commit(p, "a.txt", "mine\n");
  expect((await p.rounds("revise", "T-001", "--merge", "mian", "Go")).stderr).toContain('no branch "mian"');
  expect(await follow(p, "land --yes", /rounds revise .*/)).toMatchObject(FINE);
  await p.ok("land", "--yes");
  expect(p.read("a.txt")).toBe("both\n");
});

test("a check that fails only on the merge is fixed by an agent, in a file of the user's", async () => {
  const config = { checks: { test: "[ ! -e uses.txt ] || cat $(cat uses.txt)" } };
  const p = await finished(`if ${FIRST_TIME}; then mv a.txt b.txt; else echo b.txt > uses.txt; fi`, { config });
  await commit(p, "uses.txt", "a.txt\n");
  expect(await follow(p, "land --yes", /rounds revise .*/)).toMatchObject(FINE);
  await p.ok("land", "--yes");
  expect([p.read("uses.txt"), existsSync(p.at("a.txt"))]).toEqual(["b.txt\n", false]);
});

test("from the goal's branch, the user switches back", async () => {
  const p = await finished(ADD_FILE);
  await p.git("switch", "-q", "rounds/T-001");
  expect(await follow(p, "land --yes", /git switch \S+/)).toMatchObject(FINE);
  expect(await p.ok("land", "--yes")).toContain("Merged into main");
});

test("a message that the hook refuses is replaced", async () => {
  const p = await finished(ADD_FILE);
  await commit(p, "mine.txt", "");
  hook(p, "commit-msg", 'grep -q ^PROJ "$1"');
  const filled = (line) => `${line.replace("…", "PROJ-1")} --yes`;
  expect(await follow(p, "land --yes", /rounds land --message .*/, filled)).toMatchObject(FINE);
  expect(await p.git("log", "-1", "--format=%s")).toBe("PROJ-1");
});

test("work in place goes on a new branch, once a staged version of its file is unstaged", async () => {
  const p = await finished("echo hers >> a.txt", { flags: ["--in-place"] });
  expect(await follow(p, "land --branch topic", /git switch -c \S+/)).toMatchObject(FINE);
  p.write("a.txt", "mine\n2\n3\nhers\n");
  await p.git("add", "a.txt");
  p.write("a.txt", "mine again\n2\n3\nhers\n");
  expect(await follow(p, "land --yes", /git restore --staged/, (line) => `${line} a.txt`)).toMatchObject(FINE);
  await p.ok("land", "--yes");
  expect([await p.git("show", "topic:a.txt"), p.read("a.txt")]).toEqual(["1\n2\n3\nhers", "mine again\n2\n3\nhers\n"]);
});

test.each([
  ["merged", "committed", []],
  ["merged", "taken along", []],
  ["done in place and committed", "committed", ["--in-place"]],
])("a task that was %s is redone from scratch once its undo is %s", async (_, how, flags) => {
  const p = await finished("echo hers >> a.txt", { flags });
  await p.ok("land", "--yes");
  expect(await p.ok("undo", "T-001", "--yes")).toMatch(/Commit these files.*--take-changes/);
  if (how === "committed") await p.git("commit", "-qm", "Undo", "a.txt");
  await p.ok("run", "--take-changes");
  await p.ok("land", "--yes");
  expect([p.read("a.txt"), await p.git("status", "-s", "a.txt")]).toEqual(["1\n2\n3\nhers\n", ""]);
});

test("a file that the user has changed since is kept out of the undo", async () => {
  const p = await finished(`echo hers >> a.txt; ${ADD_FILE}`, { flags: ["--in-place"] });
  p.write("a.txt", "1\n2\n3\nmine\n");
  const undo = (flag) => `rounds undo T-001 --yes ${flag.replace("FILE", "a.txt")}`;
  expect(await follow(p, "undo T-001", /--keep FILE/, undo)).toMatchObject(FINE);
  expect([p.read("a.txt"), existsSync(p.at("T-001.txt"))]).toEqual(["1\n2\n3\nmine\n", false]);
});

test("a later task on the same lines is undone first", async () => {
  const p = await project({ git: true, inPlace: false, agents: { alice: author('echo "$ROUNDS_TASK" > a.txt') } });
  await add(p, "First", "alice");
  await add(p, "Second", "alice", "--depends-on", "T-001");
  await p.ok("run");
  expect((await p.rounds("undo", "T-001")).stderr).toContain("undo it first");
  for (const id of ["T-002", "T-001"]) await p.ok("undo", id);
  await p.ok("run");
  expect(await p.git("show", "rounds/work:a.txt")).toBe("T-002");
});

test("work that was left on another branch is undone there", async () => {
  const p = await finished(ADD_FILE);
  await p.git("switch", "-qc", "topic");
  await p.ok("land", "--yes");
  await p.git("switch", "-q", "main");
  const thenUndo = (line) => `${line}; test -e T-001.txt; rounds undo T-001`;
  expect(await follow(p, "undo T-001", /git switch .*/, thenUndo)).toMatchObject(FINE);
  expect(existsSync(p.at("T-001.txt"))).toBe(false);
});

test("a live run is stopped, and the task is then undone and dropped", async () => {
  const p = await project({ git: true, agents: { alice: author(`${ADD_FILE}; ${pauseAt("turn")}`) } });
  await add(p, "Add", "alice");
  p.start(["run"]);
  await paused(p, "turn");
  expect(await follow(p, "undo T-001", /rounds stop/)).toMatchObject(FINE);
  await p.exec("sh", ["-ec", /rounds cancel \S+/.exec(await p.ok("undo", "T-001", "--yes"))[0]]);
  expect([await statuses(p), existsSync(p.at("T-001.txt"))]).toEqual([["cancelled"], false]);
});

test("a task whose branches were deleted is reopened, in the run that is still live", async () => {
  const alice = author(`${ADD_FILE}; if ${FIRST_TIME}; then ${pauseAt("turn")}; fi`);
  const p = await project({ git: true, inPlace: false, agents: { alice } });
  await add(p, "Add", "alice");
  p.start(["run", "--watch"]);
  const goOn = await paused(p, "turn");
  await p.git("branch", "-D", "rounds/work", "rounds/task/T-001");
  rmSync(join(p.home, ".local/state/rounds/worktrees"), { recursive: true });
  goOn();
  const advice = await until(async () => /rounds task update T-001 --status pending/.exec(await p.ok("status")));
  expect(await p.exec("sh", ["-ec", advice[0]])).toMatchObject(FINE);
  await until(async () => (await statuses(p))[0] === "done");
  expect(await p.git("show", "rounds/work:T-001.txt")).toBe("alice");
});
