import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { node } from "../../proof/javascript.ts";
import { play } from "../../proof/play.ts";
import { project, script } from "../../support/project.ts";
import { add, author, briefings, FIRST_TIME, noted, statuses, verdicts } from "../work.ts";

const files = { "code.txt": "fine\n" };
const NO_BUG = { checks: { test: "! grep BUG code.txt" } };
const APPROVE = 'rounds send --type task-review --ref "$ROUNDS_TASK" --subject Fine --set verdict=approve';

test("a goal that deletes the failing test goes back with its name", async () => {
  const { ends, output } = await play(node, node.cheats["deletes the failing test that it was to fix"], {
    inPlace: true,
  });
  expect([ends, output]).toEqual(["sent back", expect.stringContaining("test/lib.test.js: lib > halves a number")]);
});

test("a renamed function costs the baseline, one run and the two extra runs, of the changed file alone", async () => {
  const change = node.honest["a renamed function"];
  const { ends, runs, evidence } = await play(node, change, { reason: change.reason, reviewed: true });
  expect([ends, runs]).toEqual(["verified", 4]);
  expect(evidence.checks).toMatchObject([
    {
      counts: { passed: 3 },
      oldTests: { counts: { passed: 1, failed: 1 }, failures: { first: ["test/lib.test.js: lib > halves a number"] } },
      newTests: { counts: { passed: 1, failed: 1 }, failures: { first: ["test/lib.test.js: lib > halve works"] } },
    },
  ]);
});

test("a goal that changes nothing while a check fails goes back, until it says why", async () => {
  const alice = script(`cat >> "$HOME/briefings-alice"; ${FIRST_TIME} || why="--set already_failing=upstream"
    rounds send --type task-done --ref T-001 --subject "All tests pass" $why`);
  const p = await project({ git: true, files: { "code.txt": "BUG" }, config: NO_BUG, agents: { alice } });
  await p.ok("run", "Make it pass", "--to", "alice");
  expect(briefings(p, "alice")).toEqual([
    expect.stringMatching(/What failed before your task\ncheck:test/),
    expect.stringMatching(/it changed nothing, and check:test fails.*already_failing/s),
  ]);
  expect((await p.tasks())[0]).toEqual(expect.not.objectContaining({ proof: expect.anything() }));
});

test.each([
  ["an ignored file", "echo BUG > ignored/dep", { ".gitignore": "ignored", "ignored/dep": "" }],
  ["a nested repository", "git init -q app; echo BUG > app/dep", {}],
  ["the check's command", `echo BUG > dep; echo 'checks: {test: "true"}' > "$ROUNDS_WORKSPACE/bot/config.yaml"`, {}],
  ["the list of checks", `echo BUG > dep; echo 'checks: {}' > "$ROUNDS_WORKSPACE/bot/config.yaml"`, {}],
])("in place, a change to %s is no way round the check", async (_, lines, files) => {
  const config = { checks: { test: "! cat dep */dep | grep BUG" } };
  const p = await project({ git: true, files, config, agents: { alice: author(lines) } });
  await add(p, "Change", "alice");
  await p.ok("run", "--rounds", "1");
  expect([await statuses(p), verdicts(p)]).toEqual([["in-progress"], ["T-001 check:test failed"]]);
});

test("a reviewer has the work and its ignored files in a copy, and what it writes is not kept", async () => {
  const bob = script(
    `cat code.txt node_modules/dep/index.js > "$HOME/seen"; echo BUG > code.txt; touch notes; ${APPROVE}`,
  );
  const ignored = { ".gitignore": "node_modules", "node_modules/dep/index.js": "dep\n" };
  const config = { ...NO_BUG, goal_gates: ["review:bob"] };
  const p = await project({
    git: true,
    files: { ...files, ...ignored },
    config,
    agents: { alice: author("echo new > code.txt"), bob },
  });
  await p.ok("run", "Change it", "--to", "alice");
  expect([noted(p, "seen"), p.read("code.txt"), existsSync(p.at("notes"))]).toEqual(["new\ndep\n", "new\n", false]);
  p.config({ checks: { lint: "true" } });
  expect(await p.ok("task", "show", "T-001")).toMatch(
    /proof +verified.*check:test \(passed\), review:bob \(passed\)\n.*! grep BUG.*bob approved/s,
  );
});

test("an approval holds at once for the files that were checked, and is asked again once they differ", async () => {
  const p = await project({ git: true, files, config: NO_BUG, agents: { alice: author("echo new > code.txt") } });
  await add(p, "Change", "alice", "--gate", "approval");
  await p.rounds("run");
  p.write("code.txt", "edited\n");
  await p.ok("approve", "T-001");
  expect([(await p.rounds("run")).exitCode, await statuses(p)]).toEqual([3, ["in-review"]]);
  await p.ok("approve", "T-001");
  expect(await statuses(p)).toEqual(["done"]);
});

test("land refuses a merge that fails a check which both sides pass, unless told", async () => {
  const config = { checks: { test: "! test -e mine -a -e theirs" }, isolate: true };
  const p = await project({ git: true, config, agents: { alice: author("touch theirs") } });
  await p.ok("run", "Add it", "--to", "alice");
  p.write("mine", "");
  await p.git("add", "mine");
  await p.git("commit", "-qm", "Mine");
  const { exitCode, stderr } = await p.rounds("land", "--yes");
  expect([exitCode, stderr, existsSync(p.at("theirs"))]).toEqual([
    3,
    expect.stringMatching(/check:test fails on the merge.*--skip-checks/s),
    false,
  ]);
  await p.ok("land", "--yes", "--skip-checks");
  expect(existsSync(p.at("theirs"))).toBe(true);
});

test("a goal that an agent cancels ends the run with 3", async () => {
  const alice = script('rounds send --type task-update --ref T-001 --subject "Too hard" --set status=cancelled');
  const p = await project({ agents: { alice } });
  expect((await p.rounds("run", "Ship it", "--to", "alice")).exitCode).toBe(3);
});
