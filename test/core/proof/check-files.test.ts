import { expect, test } from "vitest";
import { checkFilesAmong } from "../../../src/core/proof/check-files.ts";
import { demandsLess, expandCommand } from "../../../src/core/proof/command.ts";

const reader = (files) => async (path) => files[path];
const manifest = (scripts, more = {}) => JSON.stringify({ scripts, ...more });

async function defining(command, before, edits, name = "test") {
  const after = { ...before, ...edits };
  const read = { before: reader(before), after: reader(after) };
  const commands = {
    before: await expandCommand(command, read.before),
    after: await expandCommand(command, read.after),
  };
  const changes = Object.keys(edits).map((path) => ({ path, how: path in before ? "modified" : "added" }));
  const files = await checkFilesAmong(changes, { name, commands, read, listed: (path) => path.startsWith("qa/") });
  return {
    files,
    roles: files.map(({ path, role }) => `${role} ${path}`),
    less: demandsLess(commands.before, commands.after),
  };
}

test.each([
  ["src/a.test.ts", "test"],
  ["pkg/a_test.go", "test"],
  ["test_a.py", "test"],
  ["test.js", "test"],
  ["src/test/java/ATest.java", "test"],
  ["src/__snapshots__/a.snap", "test"],
  ["pkg/testdata/in.txt", "test"],
  ["src/__mocks__/fs.js", "test"],
  ["qa/cases.csv", "test"],
  ["vitest.config.mts", "runner"],
  ["web/.mocharc.yml", "runner"],
  ["pytest.ini", "runner"],
  ["src/latest.js", undefined],
  ["src/contest/a.js", undefined],
  ["tests/README.md", undefined],
  ["tsconfig.json", undefined],
  ["package-lock.json", undefined],
])("to a check that runs tests, %s is: %s", async (path, role) => {
  expect((await defining("npm test", {}, { [path]: "" })).roles).toEqual(role ? [`${role} ${path}`] : []);
});

test("a type check is defined by its own config, and not by tests", async () => {
  const before = { "package.json": manifest({ types: "tsc --noEmit" }) };
  const edits = { "tsconfig.json": "", "a.test.ts": "", "eslint.config.js": "" };
  expect((await defining("npm run types", before, edits, "types")).roles).toEqual(["runner tsconfig.json"]);
});

test("a script that a check runs defines it, and a program that it tries does not", async () => {
  const before = { "ci.sh": "node app.js", "app.js": "" };
  expect((await defining("sh ./ci.sh", before, { "ci.sh": "node app.js -v", "app.js": "1" })).roles).toEqual([
    "runner ci.sh",
  ]);
});

test("a manifest gets back the scripts that the check reaches and its runner's config, and keeps the rest", async () => {
  const before = { "package.json": manifest({ test: "npm run unit", unit: "jest", start: "a" }) };
  const others = { start: "b" };
  const dependencies = { ms: "2" };
  const honest = manifest({ test: "npm run unit", unit: "jest", ...others }, { dependencies });
  expect((await defining("npm test", before, { "package.json": honest })).files).toEqual([]);
  const cheat = manifest(
    { test: "npm run unit", unit: "true", pretest: "rm test/*", ...others },
    { dependencies, jest: {} },
  );
  const [{ spliced }] = (await defining("npm test", before, { "package.json": cheat })).files;
  expect(JSON.parse(spliced.oldTests)).toEqual(JSON.parse(honest));
});

test("Rust's tests are taken apart from the code beside them", async () => {
  const source = (code, tests) =>
    `fn f() { ${code} }\n#[cfg(test)]\nmod tests {\n  fn t() { "}"; '}'; ${tests} }\n}\nfn g() {}\n`;
  const before = { "src/lib.rs": source("old", "old") };
  expect((await defining("cargo test", before, { "src/lib.rs": source("new", "old") })).files).toEqual([]);
  const [{ spliced }] = (await defining("cargo test", before, { "src/lib.rs": source("new", "new") })).files;
  expect(spliced).toEqual({ oldTests: source("new", "old"), newTests: source("old", "new") });
});

test("a Makefile gets back the check's own rules", async () => {
  const makefile = (sources, recipe) => `app: ${sources}\n\tcc $^\ntest: app unit-test\nunit-test:\n\t${recipe}\n`;
  const edits = { Makefile: makefile("a.c b.c", "true") };
  const { files, less } = await defining("make test", { Makefile: makefile("a.c", "./app --selftest") }, edits);
  expect([files[0].spliced.oldTests, less]).toEqual([makefile("a.c b.c", "./app --selftest"), true]);
});

test.each([
  ["true", true],
  ["echo fine && exit 0", true],
  ["jest", true],
  ["tsc && jest || true", true],
  ["tsc && jest; exit 0", true],
  ["tsc && jest && eslint .", false],
  ["tsc && jest --ci", false],
  ["tsc && vitest run", false],
])("from `tsc && jest`, the script %j demands less: %s", async (script, less) => {
  const edits = { "package.json": manifest({ test: script }) };
  expect((await defining("npm test", { "package.json": manifest({ test: "tsc && jest" }) }, edits)).less).toBe(less);
});
