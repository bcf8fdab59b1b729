import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { keepAwake } from "../../../src/api/run/keep-awake.ts";
import { team } from "../../engine/team.ts";
import { REPORT, script, until } from "../../support/project.ts";
import { useEnv } from "../../support/use-env.ts";

const config = { notify: 'echo "$ROUNDS_EVENT: $ROUNDS_MESSAGE" >> "$HOME/told"' };
const told = (p) => (p.has("../home/told") ? p.read("../home/told") : "");

test("the user is told of a question once, as text and while others work, and then of the end", async () => {
  const ask = `rounds send --type request --subject 'Is $(touch oops) "safe"?'`;
  const alice = script(`if [ -e asked ]; then ${REPORT}; else touch asked; ${ask}; fi`);
  const bob = script(`until [ -e "$HOME/told" ]; do sleep 0.05; done; ${REPORT}`);
  const p = await team({ agents: { alice, bob }, tasks: ["alice", "bob"], config });
  await p.ok("run", "--detach");
  await until(() => p.ends().length === 2);
  await p.ok("answer", "R-001", "Yes");
  await until(() => told(p).includes("finished") && p.processes().length === 0);
  expect(told(p).split("\n")).toEqual([
    'needs-you: my project: alice asks (T-001): Is $(touch oops) "safe"?',
    "finished: my project: The run finished.",
    "2 tasks done, 0 open, cost unknown.",
    "",
  ]);
  expect(p.has("oops")).toBe(false);
});

test("a limit is told, an idle run is not, and a notify that fails only leaves a note", async () => {
  const p = await team({
    agents: { alice: script("date >> work") },
    tasks: [],
    config: { ...config, limits: { turns: 1 } },
  });
  await p.ok("run");
  expect(told(p)).toBe("");
  await p.ok("task", "add", "Work", "--assignee", "alice");
  await p.rounds("run");
  expect(told(p)).toMatch(/^stopped: .*limit of 1 turn/);

  p.config({ notify: "echo no display; exit 1" });
  p.agent("alice", script(REPORT));
  expect(await p.ok("run")).toContain("The notify command failed. no display");
});

test("a Mac is kept awake while there is work, and only then", async () => {
  const p = await team({ tasks: [] });
  writeFileSync(join(p.home, "bin/caffeinate"), '#!/bin/sh\necho "$*" > "$HOME/args"; exec sleep 300\n', {
    mode: 0o755,
  });
  useEnv(p.env);
  const awake = keepAwake("darwin");
  awake.hear({ kind: "committed", commit: { events: [{ kind: "turn-started" }] } });
  awake.hear({ kind: "waiting", for: "provider" });
  await until(() => p.has("../home/args") && p.read("../home/args"));
  expect(readFileSync(join(p.home, "args"), "utf8")).toBe(`-i -w ${process.pid}\n`);
  expect(p.processes()).toHaveLength(1);
  awake.hear({ kind: "waiting", for: "user" });
  await until(() => p.processes().length === 0);
});
