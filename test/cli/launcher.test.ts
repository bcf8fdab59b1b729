import { cpSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { project, ROUNDS } from "../support/project.ts";

const { EVERYDAY } = createRequire(import.meta.url)(ROUNDS);
const isCache = (name) => /^task-.*\.v8$/.test(name);

test.each(["run", "report", ...EVERYDAY])(
  "the build leaves a code cache of %s that this Node accepts",
  async (command) => {
    const p = await project();
    const probe = `process.stderr.write(String(require(${JSON.stringify(ROUNDS)}).load("${command}").script.cachedDataRejected))`;
    p.write("probe.cjs", probe);
    expect((await p.exec(process.execPath, ["probe.cjs", "board"])).stderr).toBe("false");
  },
);

test.each([
  ["another Node's", (cache) => renameSync(cache, join(dirname(cache), "task-v0.0.0-linux-x64.v8")), []],
  ["not code", (cache) => writeFileSync(cache, "nonsense"), []],
  ["made under other flags", () => {}, ["--max-old-space-size=200"]],
])("rounds runs, and writes nothing beside itself, when the cache is %s", async (_, spoil, flags) => {
  const p = await project();
  const dist = join(p.folder, "dist");
  cpSync(dirname(ROUNDS), dist, { recursive: true });
  spoil(join(dist, readdirSync(dist).find(isCache)));
  const before = readdirSync(dist);
  const { all } = await p.exec(process.execPath, [...flags, join(dist, "rounds.cjs"), "task", "add", "Greet"]);
  expect(all).toBe("T-001 created: Greet");
  expect(readdirSync(dist)).toEqual(before);
});
