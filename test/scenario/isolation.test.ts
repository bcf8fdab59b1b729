import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { project, REPORT, script } from "../support/project.ts";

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
