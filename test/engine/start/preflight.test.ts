import { once } from "node:events";
import { existsSync, truncateSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { run } from "../../../src/api/run/run.ts";
import { openWorkspace } from "../../../src/store/workspace.ts";
import { project, REPORT, script, until } from "../../support/project.ts";
import { useEnv } from "../../support/use-env.ts";
import { sandboxTest, serve } from "../../system/sandbox/support.ts";
import { statuses } from "../work.ts";

const IGNORED = { ".gitignore": "local.json\ndist/\n" };
const alice = script(`touch "$HOME/began"; echo hi > a.txt; ${REPORT}`);

async function withGoal(config, files = {}) {
  const p = await project({ git: true, inPlace: false, agents: { alice }, config, files: { ...IGNORED, ...files } });
  await p.ok("task", "add", "Greet", "--assignee", "alice");
  useEnv(p.env);
  return p;
}

/** A run in this process, with what stopped it. */
async function started(p, request = {}, observer = {}) {
  const { signal } = new AbortController();
  const { ending } = await run(openWorkspace(p.workspace), request, { signal, hear() {}, ...observer });
  return { ending: ending.kind, said: ending.error?.message, turns: p.events("turn-started").length };
}

const NODE = { "package.json": JSON.stringify({ scripts: { build: "mkdir dist && touch dist/a.js" } }) };

test.each([
  ["an ignored file", { checks: { test: "cat local.json" } }, { "local.json": "" }, /copy:\s+\[?-? ?local\.json/],
  ["what a build makes", { checks: { test: "cat dist/a.js" } }, { ...NODE, "dist/a.js": "" }, /setup: npm run build/],
  [
    "a folder beside the project",
    { checks: { test: "cat ../shared/a" } },
    { "../shared/a": "" },
    /lacks \.\.\/shared\/a/,
  ],
  ["a program", { checks: { test: "no-such-runner" } }, {}, /Install no-such-runner/],
  ["a setup that works", { setup: "echo no registry; false" }, {}, /setup .* fails.*no registry.*--in-place/s],
])("a worktree that lacks %s stops the start, and says what mends it", async (_, config, files, remedy) => {
  const p = await withGoal(config, files);
  expect(await started(p)).toEqual({ ending: "failed", said: expect.stringMatching(remedy), turns: 0 });
});

test("what is named mends it: here, taking uncommitted changes along", async () => {
  const p = await withGoal({ checks: { test: "cat new.txt" } });
  p.write("new.txt", "");
  expect((await started(p)).said).toMatch(/uncommitted new\.txt.*--take-changes/);
  expect(await started(p, { changes: "take" })).toMatchObject({ ending: "finished", turns: 1 });
});

test.each([
  ["secret", "deploy.key", 0],
  ["large", "dump.sql", 51 * 2 ** 20],
])("an untracked %s file is never taken along, so `copy` is named", async (_, file, size) => {
  const p = await withGoal({ checks: { test: `wc -c ${file}` } });
  p.write(file, "");
  truncateSync(p.at(file), size);
  const { said } = await started(p, { changes: "take" });
  expect([said, said.includes("--take-changes")]).toEqual([expect.stringMatching(`copy:\\s.*${file}`), false]);
});

test("a check that already fails is named first, stops nothing, and leaves the user's folder alone", async () => {
  const files = { "local.json": "", "error.txt": "Error: wrong Node\n" };
  const p = await withGoal({ checks: { test: "touch ran; cat error.txt; test -e a.txt" } }, files);
  expect(await p.ok("run")).toMatch(/already fails on the untouched code \(Error: wrong Node\).*alice works on T-001/s);
  expect([await statuses(p), p.events("turn-started").length]).toEqual([["done"], 1]);
  expect(p.events("baseline-taken")).toMatchObject([{ baseline: { failing: [{ check: "test" }] } }]);
  expect(existsSync(p.at("ran"))).toBe(false);
});

test("a slow suite finishes beside the first turn", async () => {
  const p = await withGoal({ checks: { test: 'until [ -e "$HOME/began" ]; do sleep 0.05; done' } });
  expect(await started(p, { preflightMs: 1 })).toMatchObject({ ending: "finished", turns: 1 });
});

test("in a run that is under way, only the goal that cannot start is held", async () => {
  const p = await project({ git: true, inPlace: false, agents: { alice }, config: { setup: "false" } });
  const running = p.start(["run", "--watch"]);
  await once(running.stdout, "data");
  await p.ok("task", "add", "Greet", "--assignee", "alice");
  await until(async () => (await p.tasks())[0].status === "blocked");
  expect([running.exitCode, p.events("turn-started")]).toEqual([null, []]);
});

test("--detach does not let go before the checks have been tried", async () => {
  const p = await withGoal({ setup: "sleep 0.3", checks: { test: "no-such-runner" } });
  expect(await p.rounds("run", "--detach")).toMatchObject({
    exitCode: 1,
    all: expect.stringContaining("no-such-runner"),
  });
});

describe.runIf(process.platform === "linux")("where the sandbox has a loopback of its own", () => {
  sandboxTest("a database on localhost is asked about, and --yes is no answer", async () => {
    const files = { "db.js": `require("net").connect(${await serve("db")}, "127.0.0.1").end().resume()` };
    const p = await withGoal({ sandbox: true, checks: { e2e: "node db.js" } }, files);

    const refused = await started(p, { yes: true });
    expect(refused).toMatchObject({ turns: 0, said: expect.stringContaining("rounds allow 'Outside(check:e2e)'") });
    const confirm = async (question) => question.includes("Outside the sandbox");
    expect(await started(p, {}, { confirm })).toMatchObject({ ending: "finished", turns: 1 });
    expect(p.read("system-agents/bot/config.yaml")).toMatch(/outside:.*check:e2e/s);
    expect(p.events("baseline-taken")).toMatchObject([{ baseline: { failing: [] } }]);
  });
});
