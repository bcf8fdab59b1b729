import { expect, test } from "vitest";
import { manifest } from "../../support/runners.ts";
import { recorded } from "./recorded.ts";

const files = {
  "test/a.test.js": `const { describe, it, test } = require("node:test");
describe("sums", () => {
  it("adds", () => {});
  it("carries", () => { throw new Error("no"); });
  it.skip("rounds", () => {});
});
test("starts a runner", () => require("node:child_process").execFileSync(process.execPath, ["inner.js"]));
`,
  "test/broken.test.js": 'require("./missing");',
  "test/plain.test.js": 'require("node:assert").ok(1);',
  "test/helper.js": "",
  "inner.js": 'require("node:test")("inner", () => {});',
};
const OF_A = [
  "failed test/a.test.js: sums > carries",
  "passed test/a.test.js: starts a runner",
  "passed test/a.test.js: sums > adds",
  "skipped test/a.test.js: sums > rounds",
];
const ALL = [...OF_A, "failed test/broken.test.js", "passed test/plain.test.js"].sort();

test.each([
  ["with a reporter of the project's", "node --test --test-reporter=dot"],
  ["with NODE_OPTIONS of the project's", "NODE_OPTIONS=--no-warnings node --test"],
])("node:test gives each test behind npm test %s, and no file is added", async (_, script) => {
  const run = await recorded("npm test", { ...files, "package.json": manifest(script) });
  expect(run).toMatchObject({ exitCode: 1, tests: ALL, added: [] });
});

test("node:test runs the selected files alone", async () => {
  const selection = { only: ["test/a.test.js"], others: [] };
  expect((await recorded("node --test", files, { selection })).tests).toEqual(OF_A);
});

test("a node:test file that is run by itself gives its tests", async () => {
  expect((await recorded("node inner.js", files)).tests).toEqual(["passed inner.js: inner"]);
});

test("TAP is read from the output, and JUnit XML from a report that this run wrote", async () => {
  expect((await recorded("printf '1..2\\nok 1 a\\nnot ok 2 b\\n'", {})).tests).toEqual(["failed b", "passed a"]);
  const report = (name) => `<testsuite><testcase classname="App" name="${name}"/></testsuite>`;
  const command = `touch -t 200001010000 old.xml; mkdir -p out/reports; echo '${report("new")}' > out/reports/r.xml`;
  expect((await recorded(command, { "old.xml": report("old") })).tests).toEqual(["passed App: new"]);
});

test("a command that runs no tests gives none, and keeps its exit code and output", async () => {
  expect(await recorded("node -p 1+1; echo ok then; exit 4", {})).toMatchObject({
    exitCode: 4,
    output: "2\nok then",
    tests: [],
  });
});

test("Mocha before version 6, which always runs the tests in a child", async () => {
  const { tests } = await recorded("node node_modules/mocha/bin/mocha", {
    "node_modules/mocha/bin/mocha": `require("node:child_process").execFileSync(process.execPath, [__dirname + "/_mocha"]);`,
    "node_modules/mocha/bin/_mocha": `new (require("node:events"))().emit("pass", { file: "a.js", titlePath: () => ["adds"] });`,
  });
  expect(tests).toEqual(["passed a.js: adds"]);
});
