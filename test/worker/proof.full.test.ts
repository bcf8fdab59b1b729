import { expect, test } from "vitest";
import { node } from "../proof/javascript.ts";
import { REPORT, script } from "../support/project.ts";
import { farm, sign } from "./farm.ts";

test("a worker gives each test's result, and makes the extra runs of the changed file alone", async () => {
  const edit = `sed -i.bak 's/n \\/ 2/n >> 1/; s/4\\.5/4/; s/it("adds/it.skip("adds/' lib.js test/lib.test.js; rm *.bak test/*.bak`;
  const f = await farm({
    files: node.files,
    agents: { alice: script(`${edit}; ${REPORT} --set tests_changed=why`) },
    config: { checks: { test: `${sign("checked-on-$WORKER")}; node --test` }, isolate: true },
  });
  await f.add("Round down", "alice");
  await f.worker("one");
  await f.run();
  const { task, evidence, flags } = await f.json("task", "show", "T-001");
  expect([task.proof, f.signs()]).toEqual(["flagged", ["checked-on-one"]]);
  expect(flags.map(({ kind, names }) => [kind, ...names.first])).toEqual([
    ["tests-skipped", "test/lib.test.js: lib > adds two numbers"],
    ["expectations-changed", "test/lib.test.js: lib > halves a number"],
  ]);
  expect(evidence.checks).toMatchObject([{ baseline: { passed: 3 }, oldTests: { counts: { passed: 1, failed: 1 } } }]);
});
