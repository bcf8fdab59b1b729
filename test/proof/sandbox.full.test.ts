import { expect } from "vitest";
import { add } from "../engine/work.ts";
import { project, REPORT, script } from "../support/project.ts";
import { installRunner } from "../support/runners.ts";
import { sandboxTest } from "../system/sandbox/support.ts";
import { vitest } from "./javascript.ts";

sandboxTest(
  "in the sandbox, a detected check gives each test, and the old tests run on borrowed packages",
  async () => {
    const edit = "sed -i.bak 's/n \\/ 2/n >> 1/; s/4\\.5/4/' lib.js test/lib.test.js; rm *.bak test/*.bak";
    const p = await project({
      git: true,
      files: { ...vitest.files, "vitest.config.mjs": "export default {};\n", ".gitignore": "node_modules\n" },
      config: { sandbox: true },
      agents: { alice: script(`${edit}; ${REPORT} --set tests_changed=why`) },
    });
    installRunner(p.path, "vitest");
    await add(p, "Round down", "alice");
    await p.ok("run");
    expect((await p.json("task", "show", "T-001")).evidence.checks).toMatchObject([
      { command: "npm test", detected: true, counts: { passed: 3 }, oldTests: { counts: { passed: 1, failed: 1 } } },
    ]);
  },
);
