import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { add, author, FIRST_TIME, noted, verdicts } from "./work.ts";

const BUILD = "mkdir -p dist && cp src/* dist";
const INSTALL = 'mkdir -p node_modules && touch node_modules/a && echo >> "$HOME/installs"';
const TEST = "cat dist/needed.js node_modules/a";

test.each([
  ["a check", { setup: INSTALL, checks: { test: `${BUILD} && ${TEST}` } }, 1],
  ["an earlier check", { setup: INSTALL, checks: { build: BUILD, test: TEST } }, 1],
  ["setup", { setup: `${INSTALL} && ${BUILD}`, checks: { test: TEST } }, 3],
])("what %s built from another tree lets no task pass", async (_, config, installsForChecks) => {
  const alice = author(`if ${FIRST_TIME}; then rm src/needed.js; else echo new > src/needed.js; fi`);
  const files = { ".gitignore": "dist\nnode_modules\n", "src/needed.js": "", "src/other.js": "" };
  const p = await project({ git: true, inPlace: false, files, agents: { alice }, config });
  await add(p, "Tidy up", "alice");
  await p.ok("run");
  expect(verdicts(p).filter((line) => line.includes("check:test"))).toEqual([
    "T-001 check:test failed",
    "T-001 check:test passed",
  ]);
  expect(noted(p, "installs")).toHaveLength(1 + installsForChecks);
});
