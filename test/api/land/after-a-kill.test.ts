import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { ADD_FILE, author, pauseAt, paused } from "../../engine/work.ts";
import { project } from "../../support/project.ts";

test.each([
  ["holds", [], true],
  ["is taken back by --no-land", ["--no-land"], false],
])("after a kill, --land %s", async (_, flags, lands) => {
  const alice = author(`${ADD_FILE}; ${pauseAt("turn")}`);
  const p = await project({ git: true, inPlace: false, agents: { alice }, config: { checks: { test: "true" } } });
  const run = p.start(["run", "Add a file", "--to", "alice", "--land"]);
  const goOn = await paused(p, "turn");
  run.kill("SIGKILL");
  await run;
  goOn();
  expect((await p.ok("run", ...flags)).includes("T-001 is landed")).toBe(lands);
  expect(existsSync(p.at("T-001.txt"))).toBe(lands);
  expect(await p.ok("run")).not.toContain("landed");
  expect(await p.json("verify")).toMatchObject({ ok: true, cache: "same" });
});
