import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { watchingRun } from "../support/pooled.ts";
import { project, REPORT, script, until } from "../support/project.ts";

const team = (more = {}) =>
  project({ git: true, inPlace: false, agents: { alice: script(`echo hi > a.txt; ${REPORT}`) }, ...more });

test.each([
  ["by default", undefined, [], false],
  ["with --in-place", undefined, ["--in-place"], true],
  ["with isolate: false", "isolate: false", [], true],
  ["with --in-place over isolate: true", "isolate: true", ["--in-place"], true],
])("where work goes %s", async (_, config, flags, inPlace) => {
  const p = await team({ config });
  await p.ok("run", "Greet", "--to", "alice", ...flags);
  expect(existsSync(p.at("a.txt"))).toBe(inPlace);
  expect(await p.git("branch", "--list", "rounds/T-001")).toBe(inPlace ? "" : "  rounds/T-001");
});

test("a repository without a commit is worked on in place", async () => {
  const p = await team({ git: false });
  await p.git("init", "-q");
  await p.ok("run", "Greet", "--to", "alice");
  expect(p.read("a.txt")).toBe("hi\n");
});

test("a person works in the project's folder, and an agent builds on that uncommitted work", async () => {
  const agents = { ann: { provider: "manual" }, bob: script(`echo bob >> a.txt; ${REPORT}`) };
  const p = await team({ agents, files: { "mine.txt": "" } });
  p.write("mine.txt", "not for agents");
  await p.ok("task", "add", "Begin", "--assignee", "ann");
  await p.ok("task", "add", "Go on", "--assignee", "bob", "--depends-on", "T-001");
  const stop = watchingRun(p);
  await until(() => p.events("turn-started").length > 0);
  await p.ok("brief", "--as", "ann");
  p.write("a.txt", "ann\n");
  await p.ok("send", "--as", "ann", "--type", "task-done", "--ref", "T-001", "--subject", "done");
  await p.ok("end-turn", "--as", "ann");
  await until(async () => (await p.tasks())[1].status === "done");
  await stop();
  expect([p.read("a.txt"), await p.git("show", "rounds/work:mine.txt")]).toEqual(["ann\n", ""]);
  await p.ok("land", "--yes");
  expect([p.read("a.txt"), p.read("mine.txt")]).toEqual(["ann\nbob\n", "not for agents"]);
});
