import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, REPORT, script } from "../../support/project.ts";

test("a relative XDG folder puts neither the signing key nor the record of trust in the project", async () => {
  const env = { XDG_CONFIG_HOME: "config", XDG_STATE_HOME: "state" };
  const p = await project({ env, agents: { alice: script(REPORT) } });
  await p.ok("task", "add", "Greet", "--assignee", "alice");
  await p.ok("task", "update", "T-001", "--priority", "high");
  await p.ok("run");
  expect([existsSync(p.at("config")), existsSync(p.at("state"))]).toEqual([false, false]);
  for (const kept of [".config/rounds/key", ".local/state/rounds/trust"])
    expect(existsSync(join(p.home, kept))).toBe(true);
});
