import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { identityOf } from "../../../src/system/process/identity.ts";
import {
  ADD_FILE,
  add,
  author,
  briefings,
  checkout,
  FIRST_TIME,
  fakeProgram,
  filesOn,
  hook,
  noted,
  pauseAt,
  paused,
  REPORT_BY_FILE,
  statuses,
  verdicts,
} from "../../engine/work.ts";
import { project, REPORT, script, until } from "../../support/project.ts";
import { STRIDE } from "../../support/sweep.ts";

const GOAL = "rounds/work";
const AFTER_FIRST_LANDING = `until git -C "$ROUNDS_WORKSPACE" log --format=%B ${GOAL} | grep -q T-001; do sleep 0.05; done`;
const AFTER_BOB_BEGAN = 'until [ -e "$HOME/briefings-bob" ]; do sleep 0.05; done';
const landings = async (p) => (await p.git("rev-list", "--first-parent", "--reverse", `main..${GOAL}`)).split("\n");

test("of two branches that pass alone and fail together, the second goes back and the goal stays green", async () => {
  const config = { checks: { test: "! ls left right" }, gates: ["check:test"] };
  const alice = author(`${AFTER_BOB_BEGAN}; touch left`);
  const bob = author(
    `if ${FIRST_TIME}; then touch right; ${AFTER_FIRST_LANDING}; else test -e left && mv right other; fi`,
  );
  const p = await project({ git: true, config, agents: { alice, bob } });
  const before = await checkout(p);
  await add(p, "Left", "alice");
  await add(p, "Right", "bob");
  expect(await p.ok("run", "--parallel", "2")).toContain("rounds land work");
  expect(verdicts(p)).toEqual(["T-001 check:test passed", "T-002 check:test failed", "T-002 check:test passed"]);
  expect((await p.tasks()).map(({ commit }) => commit)).toEqual(await landings(p));
  expect(await Promise.all((await landings(p)).map((commit) => filesOn(p, commit)))).toEqual([
    ["left"],
    ["left", "other"],
  ]);
  expect(await checkout(p)).toEqual(before);
});

test("a conflict goes back with its files named, and lands only when its markers are gone", async () => {
  const alice = author(`${AFTER_BOB_BEGAN}; echo alice > a.txt`);
  const bob = author(`if ${FIRST_TIME}; then echo bob > a.txt; ${AFTER_FIRST_LANDING}
    elif [ -e "$HOME/markers" ]; then echo both > a.txt; else cp a.txt "$HOME/markers"; fi`);
  const p = await project({ git: true, files: { "a.txt": "start\n" }, agents: { alice, bob } });
  await add(p, "Hers", "alice");
  await add(p, "His", "bob");
  await p.ok("run", "--parallel", "2");
  expect(briefings(p, "bob")[1]).toMatch(/conflicts with work that landed first.*a\.txt/s);
  expect(briefings(p, "bob")[2]).toContain("conflict markers are left");
  expect(noted(p, "markers")).toMatch(/bob.*=======.*alice/s);
  expect(await Promise.all((await landings(p)).map((commit) => p.git("show", `${commit}:a.txt`)))).toEqual([
    "alice",
    "both",
  ]);
});

test("a kill between merging and recording lands the task once, and its dependent starts from it", async () => {
  const config = { checks: { test: "true" }, gates: ["check:test"] };
  const p = await project({ git: true, config, agents: { alice: author(ADD_FILE), bob: author("cp T-001.txt copy") } });
  const { stdout: git } = await p.exec("sh", ["-c", "command -v git"]);
  fakeProgram(
    p,
    "git",
    `${git} "$@"; code=$?\ncase "$*" in *"rounds: land task"*) mkdir "$HOME/killed" 2>/dev/null && kill -9 $PPID;; esac\nexit $code`,
  );
  await add(p, "First", "alice");
  await add(p, "Second", "bob", "--depends-on", "T-001");
  expect((await p.rounds("run", "--isolate")).signal).toBe("SIGKILL");
  expect([await statuses(p), await filesOn(p, GOAL)]).toEqual([["in-review", "pending"], ["T-001.txt"]]);
  await p.ok("run");
  expect((await p.tasks()).map(({ commit }) => commit)).toEqual(await landings(p));
  expect([await filesOn(p, GOAL), briefings(p, "alice").length]).toEqual([["T-001.txt", "copy"], 1]);
});

test("a worktree deleted mid-turn is made again with the earlier turns' work", async () => {
  const alice = script(`cat >> "$HOME/briefings-alice"; if ${FIRST_TIME}; then echo 1 > early; exit; fi
    echo 2 > late; pwd > "$HOME/folder"; ${pauseAt("turn")}; ${REPORT}`);
  const p = await project({ git: true, agents: { alice } });
  await add(p, "Work", "alice");
  const run = p.rounds("run", "--isolate");
  const goOn = await paused(p, "turn");
  rmSync(noted(p, "folder").trim(), { recursive: true });
  goOn();
  const { exitCode, all } = await run;
  expect([exitCode, all]).toEqual([0, expect.stringContaining("worktree was deleted")]);
  expect(await filesOn(p, GOAL)).toEqual(["early", "late"]);
});

test.each([
  [["--take-changes"], "mine"],
  [["--leave-changes"], "start"],
  [[], "start"],
])("with uncommitted changes and %j, agents see %s", async (flags, seen) => {
  const p = await project({ git: true, files: { "a.txt": "start" }, agents: { alice: author("cp a.txt seen") } });
  p.write("a.txt", "mine");
  const before = await checkout(p);
  await add(p, "Look", "alice");
  const said = await p.ok("run", "--isolate", ...flags);
  expect(/a\.txt.*left behind.*--take-changes/s.test(said)).toBe(flags.length === 0);
  expect([await p.git("show", `${GOAL}:seen`), await checkout(p)]).toEqual([seen, before]);
  await p.ok("land", "--yes");
  expect([p.read("a.txt"), p.read("seen")]).toEqual(["mine", seen]);
});

test("a failing setup starts no agent, and neither what it leaves nor what is copied is committed", async () => {
  const config = { setup: 'touch junk; cat .env "$HOME/registry" > ready', copy: [".env"] };
  const p = await project({ git: true, config, agents: { alice: author("cp ready proof") } });
  p.write(".env", "key");
  await add(p, "Work", "alice");
  const { exitCode, all } = await p.rounds("run", "--isolate");
  expect([exitCode, all, noted(p, "briefings-alice")]).toEqual([
    1,
    expect.stringMatching(/setup .* fails.*registry: No such file/s),
    "",
  ]);
  p.write("../home/registry", "");
  await p.ok("run", "--isolate");
  expect([(await p.tasks())[0].attempts, await filesOn(p, GOAL)]).toEqual([undefined, ["proof"]]);
  expect(await p.git("show", `${GOAL}:proof`)).toBe("key");
});

test("many worktrees are made at once, and what is sent from each reaches the one workspace", async () => {
  const count = Math.ceil(16 / STRIDE);
  const together = `until [ $(ls "$HOME" | grep -c briefings) = ${count} ]; do sleep 0.2; done`;
  const agent = script(`cat > "$HOME/briefings-$ROUNDS_AGENT"; ${ADD_FILE}; pwd >> "$HOME/folders"; ${together}
    unset ROUNDS_WORKSPACE; rounds send --type task-done --ref "$ROUNDS_TASK" --subject done`);
  const names = Array.from({ length: count }, (_, n) => `agent-${n}`);
  const p = await project({ git: true, agents: Object.fromEntries(names.map((name) => [name, agent])) });
  const tasks = names.map((assignee) => ({ title: "Add", assignee }));
  await p.ok("send", "--type", "task-create", "--subject", "All", "--set", `tasks=${JSON.stringify(tasks)}`);
  await p.ok("run", "--parallel", `${count}`);
  expect([await statuses(p), (await filesOn(p, GOAL)).length]).toEqual([names.map(() => "done"), count]);
  const folders = new Set(noted(p, "folders").trim().split("\n"));
  expect([...folders].filter((folder) => folder.startsWith(join(p.home, ".local/state")))).toHaveLength(count);
});

test("a dependency on another goal's unlanded work gets that work", async () => {
  const p = await project({ git: true, agents: { alice: author(`ls T-* > seen; ${ADD_FILE}`) } });
  await add(p, "First", "alice");
  await p.ok("run", "--isolate");
  await p.ok("land", "--yes", "--branch", "first");
  await add(p, "Second", "alice", "--depends-on", "T-001");
  await p.ok("run", "--isolate");
  expect(await p.git("show", `${GOAL}:seen`)).toBe("T-001.txt");
  await add(p, "Third", "alice");
  await p.ok("run");
  expect([existsSync(p.at("T-003.txt")), await p.git("show", `${GOAL}:T-003.txt`)]).toEqual([false, "alice"]);
});

test("work that a commit hook refuses does not land, however the agent commits or reports it", async () => {
  const commit = "git -c commit.gpgSign=false commit -qn -m Mine";
  const ways = {
    alice: REPORT_BY_FILE,
    reports: REPORT,
    commits: `git add -A; ${commit}; ${REPORT}`,
    amends: `${FIRST_TIME} || ${commit} --amend; ${REPORT}`,
  };
  const names = Object.keys(ways);
  const agent = (name) => script(`cat >> "$HOME/briefings-${name}"; echo TODO > ${name}.txt; ${ways[name]}`);
  const agents = Object.fromEntries(names.map((name) => [name, agent(name)]));
  const p = await project({ git: true, config: { limits: { attempts: 2 } }, agents });
  const markAllDone = async () => {
    for (const n of names.keys()) await p.ok("task", "update", `T-00${n + 1}`, "--status", "done");
  };
  await p.git("config", "commit.gpgSign", "true");
  hook(p, "pre-commit", "! git diff --cached | grep TODO");
  for (const name of names) await add(p, "Work", name);
  expect((await p.rounds("run", "--isolate")).exitCode).toBe(3);
  for (const name of names) expect(briefings(p, name)[1], name).toMatch(/commit hook refused.*\+TODO/s);
  await markAllDone();
  await p.rounds("run");
  expect([await statuses(p), await filesOn(p, GOAL)]).toEqual([names.map(() => "blocked"), [""]]);

  rmSync(p.at(".git/hooks/pre-commit"));
  await markAllDone();
  await p.ok("run");
  expect(await filesOn(p, GOAL)).toEqual(names.map((name) => `${name}.txt`).sort());
  expect(await p.git("log", "--format=%B", GOAL)).not.toContain("Rounds-Draft");
});

test("an author can word the message that a hook refused, and is told of a repository inside its work", async () => {
  const alice = script(`cat >> "$HOME/briefings-alice"; if ${FIRST_TIME}; then git init -q app; else rm -rf app/.git; fi
    touch app/main; rounds send --type task-done --ref T-001 --subject "feat: add the app"`);
  const p = await project({ git: true, agents: { alice } });
  hook(p, "commit-msg", 'head -1 "$1" | grep ^feat:');
  await add(p, "Work", "alice");
  await p.ok("run", "--isolate");
  expect(briefings(p, "alice")[1]).toMatch(/repositories of their own.*app/s);
  expect([await p.git("log", "-1", "--format=%s", GOAL), await filesOn(p, GOAL)]).toEqual([
    "feat: add the app",
    ["app/main"],
  ]);
});

test("a hook that wants a ticket in the branch's name gets the user's branch, which stays where it is", async () => {
  const p = await project({ git: true, agents: { alice: author(ADD_FILE) } });
  await p.git("switch", "-qc", "feature/ABC-1");
  const before = await p.git("rev-parse", "HEAD");
  hook(p, "commit-msg", `git branch --show-current | grep -o 'ABC-.*' >> "$1" || { echo "Bad branch name"; exit 1; }`);
  for (const title of ["One", "Two"]) await add(p, title, "alice");
  await p.ok("run", "--isolate");
  expect([briefings(p, "alice").length, await filesOn(p, GOAL)]).toEqual([2, ["T-001.txt", "T-002.txt"]]);
  expect(await p.git("log", "-1", "--format=%B", GOAL)).toContain("ABC-1");
  expect(await p.git("rev-parse", "HEAD")).toBe(before);
  expect(await p.ok("land", "--yes")).not.toContain("Kept");
});

test("a task whose branch is deleted before it lands is done again, not taken as done", async () => {
  const p = await project({ git: true, agents: { alice: author(ADD_FILE) } });
  await add(p, "Work", "alice", "--gate", "approval");
  await p.rounds("run", "--isolate");
  for (const branch of ["rounds/task/T-001", GOAL]) await p.git("update-ref", "-d", `refs/heads/${branch}`);
  await p.ok("task", "update", "T-001", "--waive", "approval");
  await p.ok("run");
  expect(briefings(p, "alice")[1]).toContain("was deleted");
  expect(await filesOn(p, GOAL)).toEqual(["T-001.txt"]);
});

test("the user gets one commit for a task, in the report's words and the project's convention", async () => {
  const report = 'rounds send --type task-done --ref T-001 --subject "Add the note" --body "People asked for it."';
  const alice = script(`cat > "$HOME/briefings-alice"; ${ADD_FILE}; git add -A; git commit -qm wip; ${report}`);
  const p = await project({ git: true, agents: { alice } });
  for (const subject of ["feat: begin", "fix(cli): go on"]) await p.git("commit", "--allow-empty", "-m", subject);
  await add(p, "Work", "alice");
  await p.ok("run", "--isolate");
  expect(briefings(p, "alice")[0]).toMatch(/Conventional Commit.*fix\(cli\): go on/s);
  expect(await p.git("log", "--format=%B", `main..${GOAL}`)).toBe(
    "feat: add the note\n\nPeople asked for it.\n\nRounds-Task: T-001\n",
  );
});

test("a task whose branch cannot be made is blocked with git's reason, and the others finish", async () => {
  const p = await project({ git: true, agents: { alice: author(ADD_FILE) } });
  await p.git("branch", "rounds/task/T-001/mine");
  await add(p, "First", "alice");
  await add(p, "Second", "alice");
  expect((await p.rounds("run", "--isolate")).exitCode).toBe(3);
  expect([await statuses(p), (await p.tasks())[0].blocked]).toEqual([
    ["blocked", "done"],
    expect.stringContaining("T-001/mine"),
  ]);
  await p.git("branch", "-D", "rounds/task/T-001/mine");
  await p.ok("task", "update", "T-001", "--status", "pending");
  await p.ok("run");
  expect(await filesOn(p, GOAL)).toEqual(["T-001.txt", "T-002.txt"]);
});

test.each(["SIGTERM", "SIGKILL"])(
  "a commit hook ends with its run on %s, and runs again before the work lands",
  async (signal) => {
    const p = await project({ git: true, agents: { alice: author(ADD_FILE) } });
    hook(p, "pre-commit", `echo $$ >> "$HOME/hooks"; ${pauseAt("hook")}`);
    await add(p, "Work", "alice");
    const run = p.start(["run", "--isolate"]);
    const goOn = await paused(p, "hook");
    run.kill(signal);
    await run;
    await until(() => !identityOf(Number(noted(p, "hooks"))));
    goOn();
    await p.ok("run");
    expect([await filesOn(p, GOAL), briefings(p, "alice").length]).toEqual([["T-001.txt"], 1]);
    expect(noted(p, "hooks").trim().split("\n")).toHaveLength(2);
  },
);
