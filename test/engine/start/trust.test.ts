import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../../support/project.ts";

test("without a sandbox, a clone's detected setup waits for a yes like a configured one", async () => {
  const files = { "package.json": '{"dependencies": {"a": "1"}}', "package-lock.json": "{}" };
  const p = await project({ git: true, inPlace: false, files, config: "checks: {}" });
  const cwd = join(p.folder, "clone");
  await p.git("clone", "-q", p.path, cwd);
  expect(await p.start(["run"], { cwd })).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining("setup (detected): npm ci"),
  });
});
