import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { processTable } from "../../src/system/process/table.ts";
import { endTree } from "../../src/system/process/tree.ts";
import { REPORT, script, until } from "../support/project.ts";
import { hang, shell } from "../support/scripted-model.ts";
import { report, STUBBORN, stubbornLives, team } from "./team.ts";
import { pauseAt, paused } from "./work.ts";

const SLOW = `[ -e "$HOME/go" ] || { ${STUBBORN}; sleep 300; }; ${REPORT}`;
const letGo = (p) => writeFileSync(join(p.home, "go"), "");

test.each([
  ["Ctrl-C", (_, run) => run.kill("SIGINT"), 130],
  ["rounds stop", (p) => p.ok("stop"), 130],
  ["kill -9", (_, run) => run.kill("SIGKILL"), undefined],
])("%s ends the whole tree, and the next run goes on at no attempt", async (_, end, exitCode) => {
  const p = await team({ agents: { alice: script(SLOW) } });
  const run = p.start(["run"]);
  await stubbornLives(p);
  await end(p, run);
  expect((await run).exitCode).toBe(exitCode);
  await until(() => p.processes().length === 0);
  expect(await p.ok("status")).toContain("A run was interrupted");

  letGo(p);
  const stranger = p.exec("sleep", ["300"]);
  await p.ok("run");
  expect(p.processes().map(({ pid }) => pid)).toEqual([stranger.pid]);
  expect((await p.tasks())[0]).toMatchObject({ status: "done" });
  expect((await p.tasks())[0].attempts).toBeUndefined();
});

test("what outlived both the run and its watchdog is ended by the next run", async () => {
  const p = await team({ agents: { alice: script(SLOW) } });
  const run = p.start(["run"]);
  await stubbornLives(p);
  const watchdog = processTable("ROUNDS_AGENT=alice").find(({ parent, marked }) => parent === run.pid && !marked);
  for (const { pid } of [watchdog, run]) process.kill(pid, "SIGKILL");
  await run;
  expect(p.processes().length).toBeGreaterThan(1);
  letGo(p);
  await p.ok("run");
  expect(p.processes()).toEqual([]);
});

test("a check that outlived both the run and its watchdog is ended by the next run", async () => {
  const slow = `[ -e "$HOME/go" ] || [ ! -e work ] || { ${STUBBORN}; sleep 300; }`;
  const p = await team({
    agents: { alice: script(`touch work; ${REPORT}`) },
    config: { checks: { slow }, gates: ["check:slow"] },
  });
  const run = p.start(["run"]);
  await stubbornLives(p);
  const ours = p.processes().map(({ pid }) => pid);
  const watchdog = processTable("").find(({ parent, pid }) => parent === run.pid && !ours.includes(pid));
  for (const { pid } of [watchdog, run]) process.kill(pid, "SIGKILL");
  await run;
  onTestFinished(() => endTree({ mark: `TEST_MARK=${p.env.TEST_MARK}` }));
  expect(p.processes().length).toBeGreaterThan(1);
  expect((await p.agentStatus("alice")).reason).toBe("T-001 waits for check:slow");
  letGo(p);
  await p.ok("run");
  expect(p.processes()).toEqual([]);
});

test("log --follow stays with one turn, or with one task", async () => {
  const waits = script(`echo begun; until [ -e "$HOME/go" ]; do sleep 0.05; done; echo through; ${REPORT}`);
  const p = await team({ agents: { alice: waits, bob: script(REPORT) }, tasks: ["alice", "bob"] });
  await p.watch("run", "--watch").says("alice works");
  const [turn, task] = [p.watch("log", "alice", "--follow"), p.watch("log", "T-002", "--follow")];
  await Promise.all([turn.says("begun"), task.says("+ T-002")]);
  letGo(p);
  expect((await turn).stdout).toMatch(/\nbegun\nthrough\n.*\[exited\]$/s);
  expect((await task).stdout).toMatch(/bob works on T-002.*turn 1-bob-.*T-002 Work for bob: done$/s);
  expect((await task).stdout).not.toContain("alice");
});

test("tell interrupts one turn and resumes its session with the user's words", async () => {
  const p = await team({
    model: (asked) =>
      asked.prompt.includes("existing hook") ? report(asked) : asked.step === 0 ? shell("ls") : hang(),
  });
  const run = p.rounds("run");
  await until(() => p.model.requests.length === 2);
  expect(await p.ok("tell", "alice", "use the existing hook")).toContain("middle of its turn");
  expect((await run).exitCode).toBe(0);
  expect(p.model.requests.at(-1).step).toBeGreaterThan(0);
  expect(p.ends()).toMatchObject([{ ended: true }]);
  expect(await p.ok("log", "alice")).toMatch(/# Round 1.*\* Bash ls.*\[interrupted\].*> use the existing hook/s);
  expect(await p.ok("run")).toContain("Nothing to do");
});

test("stop alice ends only her turn, and turn alice opens the same session and folder", async () => {
  const p = await team({
    agents: { alice: {}, bob: script(pauseAt("bob")) },
    tasks: ["alice", "bob"],
    git: true,
    standIn: ({ step }) => (step === 0 ? shell("touch half.txt; pwd") : hang()),
  });
  const run = p.rounds("run", "--parallel", "2");
  await paused(p, "bob");
  const { results } = await until(() => p.model.requests[1]);
  await p.ok("stop", "alice");
  await p.ok("task", "add", "Urgent", "--assignee", "alice", "--priority", "high");
  expect(await p.agentStatus("alice")).toMatchObject({ state: "waiting", reason: "you stopped it" });
  expect(await p.agentStatus("bob")).toMatchObject({ state: "active" });
  expect(await p.ok("status")).toContain("rounds turn alice");

  const { session } = JSON.parse(p.read(p.local("sessions/alice.json")));
  const path = join(p.home, "by-hand");
  writeFileSync(path, '#!/bin/sh\npwd; ls; echo "$*"\n', { mode: 0o755 });
  p.config({ providers: { claude: { path } } });
  const opened = await p.ok("turn", "alice");
  expect(opened.split("\n")[0]).toBe(results[0].trim());
  expect(opened).toMatch(new RegExp(`half.txt.*--resume ${session.id} .*execute: alice, T-001`, "s"));
  await until(() => p.events("turn-started").length > 2);
  await p.ok("stop");
  await run;
});

test("a stopped agent goes on when it is told to", async () => {
  const p = await team({ agents: { alice: script(`${pauseAt("turn")}; ${REPORT}`) } });
  const run = p.watch("run", "--watch");
  const goOn = await paused(p, "turn");
  await p.ok("stop", "alice");
  await run.says("Waiting for you");
  goOn();
  await p.ok("tell", "alice", "go on");
  await run.says("Sleeping until a message arrives");
  expect(p.outcomes()).toEqual(["interrupted", "exited"]);
});

test("cancel takes a task with its subtasks, and ends their turn", async () => {
  const p = await team({ agents: { alice: script(SLOW) } });
  await p.ok("task", "add", "Part", "--assignee", "alice", "--parent", "T-001");
  const run = p.rounds("run");
  await stubbornLives(p);
  await p.ok("cancel", "T-001");
  expect((await run).exitCode).toBe(0);
  expect(await p.tasks()).toMatchObject([{ status: "cancelled" }, { status: "cancelled" }]);
  expect(p.processes()).toEqual([]);
});

test("--watch starts nothing until a message arrives, even one written by hand", async () => {
  const p = await team({ agents: { alice: script("cat > heard") }, tasks: [] });
  const run = p.watch("run", "--watch");
  await run.says("Sleeping until a message arrives");
  expect([p.events("turn-started"), p.processes().length]).toEqual([[], 1]);
  p.write("system-agents/chatrooms/general/note.md", "---\nfrom: user\nto: alice\nsubject: Wake up\n---\n");
  await until(() => p.ends().length === 1);
  expect(p.read("heard")).toContain("Wake up");
});

test("log --follow attaches, says what the run waits for, and tells how it ended", async () => {
  const ask = 'rounds send --type request --subject "Which colour?"';
  const p = await team({ agents: { alice: script(`if [ -e asked ]; then ${REPORT}; else touch asked; ${ask}; fi`) } });
  expect(await p.ok("log", "--follow")).toContain("No run is live.");
  await p.ok("run", "--detach");
  const log = p.watch("log", "--follow");
  await log.says("rounds answer R-001");
  await p.ok("answer", "R-001", "Blue");
  const { stdout } = await log;
  expect(stdout.match(/alice works on T-001/g)).toHaveLength(2);
  expect(stdout).toMatch(/T-001 Work for alice: done\nThe run finished.$/);
});

test("a check that a pull brings into a live run is not run", async () => {
  const p = await team({ agents: { alice: script(`touch work; ${REPORT}`) }, tasks: [], git: true });
  const run = p.watch("run", "--watch");
  await run.says("Sleeping");
  const theirs = join(p.folder, "theirs");
  await p.git("clone", "-q", ".", theirs);
  writeFileSync(join(theirs, "system-agents/bot/config.yaml"), 'checks: {t: touch "$HOME/ran"}\ngates: [check:t]\n');
  const env = { GIT_AUTHOR_EMAIL: "other@example.com", GIT_COMMITTER_EMAIL: "other@example.com" };
  await p.exec("git", ["commit", "-qam", "Add a check"], { cwd: theirs, env });
  await p.git("remote", "add", "origin", theirs);
  await p.git("pull", "-q", "origin", "main");
  await p.ok("task", "add", "Work", "--assignee", "alice");
  await run.says("wait for a new run to confirm them");
  await until(() => p.ends().length === 1);
  await p.ok("stop");
  expect(await p.rounds("run")).toMatchObject({ exitCode: 3, stderr: expect.stringContaining("check t: touch") });
  expect(() => readFileSync(join(p.home, "ran"))).toThrow("ENOENT");
  await p.ok("run", "--yes");
  await p.ok("run");
});
