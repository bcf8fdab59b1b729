import { cpSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { project, ROUNDS } from "../support/project.ts";

const { EVERYDAY } = createRequire(import.meta.url)(ROUNDS);
const isCache = (name) => /^task-.*\.v8$/.test(name);

/** Whether V8 rejected each cache that the launcher has read after `then`. */
async function rejectedCaches(command, then = "") {
  const p = await project();
  const print = "console.error(JSON.stringify(compiled.map(({ script }) => script.cachedDataRejected)))";
  const loaded = `require(${JSON.stringify(ROUNDS)}).load("${command}")`;
  p.write("probe.cjs", `const { compiled, main } = ${loaded}; process.on("exit", () => ${print}); ${then}`);
  return JSON.parse((await p.exec(process.execPath, ["probe.cjs", command, "list"])).stderr);
}

test.each(["run", "report", "--help", ...EVERYDAY])(
  "the build leaves a code cache of %s that this Node accepts",
  async (command) => expect(await rejectedCaches(command)).toEqual([false]),
);

test("the YAML library starts from a code cache of its own", async () => {
  expect(await rejectedCaches("workflow", "main()")).toEqual([false, false]);
});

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
