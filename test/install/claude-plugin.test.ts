import { readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { scrubbedEnv } from "../support/scrubbed-env.ts";

const ROOT = join(import.meta.dirname, "../..");

test("the skills are a valid Claude Code plugin, which installs all of them and no agent", async () => {
  const home = scratch().path;
  const options = { env: scrubbedEnv(home), extendEnv: false, cwd: home, stdin: "ignore" };
  const plugin = async (...args) => (await execa("claude", ["plugin", ...args], options)).stdout;
  for (const path of [ROOT, join(ROOT, "skills")])
    expect(await plugin("validate", "--strict", path)).toContain("Validation passed");
  await plugin("marketplace", "add", ROOT);
  await plugin("install", "rounds@rounds");
  const details = await plugin("details", "rounds");
  const skills = readdirSync(join(ROOT, "skills")).sort();
  expect(details).toContain(`Skills (${skills.length})  ${skills.join(", ")}`);
  expect(details).toContain("Agents (0)");
});
