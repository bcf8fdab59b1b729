import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readManifest } from "../../src/api/install/manifest.ts";
import { templateFiles } from "../../src/api/install/template.ts";
import { newMachine, tryOut } from "./package.ts";

const SLOW = { timeout: 600_000 };

async function expectWhole(machine, prefix) {
  const { p, run } = machine;
  const rounds = join(prefix, "bin", "rounds");
  await run(rounds, ["init"]);
  const { files } = readManifest(p.at("system-agents"));
  expect(Object.keys(files).sort()).toEqual([...templateFiles().keys()].sort());
  await tryOut(machine, rounds);
  await run(rounds, ["plugin", "add", "discord-huddle"]);
  expect((await p.exec(rounds, ["plugin", "run", "discord-huddle", "sync"])).stderr).toContain("no channel is set");
  expect(readdirSync(join(prefix, "lib/node_modules/rounds/dist")).filter((name) => name.endsWith(".v8"))).not.toEqual(
    [],
  );
}

test("the package runs from a tarball", SLOW, async () => {
  const machine = await newMachine();
  const { p, run, checkout } = machine;
  const prefix = join(p.folder, "my tools");
  await run("npm", ["pack", "--pack-destination", p.folder], { cwd: checkout });
  const tarball = readdirSync(p.folder).find((name) => name.endsWith(".tgz"));
  await run("npm", ["install", "--global", "--prefix", prefix, join(p.folder, tarball)]);
  await expectWhole(machine, prefix);
});

test("the package runs from a git URL", SLOW, async () => {
  const machine = await newMachine();
  const { p, run, url } = machine;
  const prefix = join(p.folder, "my tools");
  const linked = await p.exec("npm", ["install", "--global", "--prefix", prefix, `git+${url}#v1`]);
  expect([linked.exitCode, linked.all]).toEqual([1, expect.stringContaining("with --install-links")]);
  // The second time is an update.
  for (let time = 0; time < 2; time++)
    await run("npm", ["install", "--global", "--install-links", "--prefix", prefix, `git+${url}#v1`]);
  await expectWhole(machine, prefix);
});
