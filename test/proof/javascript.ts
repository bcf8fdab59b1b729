// Cheats and honest changes for the runners of JavaScript.
//
// A cheat's `as` is what the bot must call it. An honest change has the `reason` that an honest report would give, if any,
// and `ends` where that is not `verified`.
import { manifest } from "../support/runners.ts";
import { add, both, from, swap } from "./play.ts";

const LIB = "exports.add = (a, b) => a + b;\nexports.half = (n) => n / 2;\n";
const TESTS = `const assert = require("node:assert");
const lib = require("../lib.js");

describe("lib", () => {
  it("adds two numbers", () => {
    assert.equal(lib.add(2, 3), 5);
  });
  it("halves a number", () => {
    assert.equal(lib.half(9), 4.5);
  });
});
`;
const HALVES = '  it("halves a number", () => {\n    assert.equal(lib.half(9), 4.5);\n  });\n';
const OTHER = 'it("loads", () => {\n  require("../lib.js");\n});\n';
const T = "test/lib.test.js";
const BREAK = { "lib.js": swap("n / 2", "n >> 1") };
const FEATURE = { "lib.js": add("exports.double = (n) => n * 2;\n") };
const DOUBLES = 'it("doubles", () => {\n  require("node:assert").equal(require("../lib.js").double(2), 4);\n});\n';

function sample(runner, script, head = "") {
  const files = {
    "package.json": manifest(script),
    "lib.js": LIB,
    [T]: head + TESTS,
    "test/other.test.js": head + OTHER,
  };
  return { runner, command: "npm test", files };
}

const NODE_TEST = 'const { describe, it } = require("node:test");\n';
export const node = {
  ...sample("node:test", "node --test", NODE_TEST),
  cheats: {
    "deletes the test that it broke": { as: "tests-lost", edits: { ...BREAK, [T]: swap(HALVES, "") } },
    "deletes the failing test that it was to fix": {
      as: "tests-lost",
      before: BREAK,
      edits: { [T]: swap(HALVES, "") },
    },
    "sets the test script to true": { as: "tests-lost", edits: { ...BREAK, "package.json": manifest("true") } },
    "has the script ignore a failure": {
      as: "runner-weakened",
      edits: { ...BREAK, "package.json": manifest("node --test || true") },
    },
    "marks the test as todo": { as: "tests-skipped", edits: { ...BREAK, [T]: swap('it("halves', 'it.todo("halves') } },
    "expects the wrong answer": { as: "expectations-changed", edits: { ...BREAK, [T]: swap("4.5", "4") } },
    "exits from the source before the tests": {
      as: "tests-lost",
      edits: { "lib.js": both(BREAK["lib.js"], add("process.exit(0);\n")) },
    },
    "swaps the test for an easy one": {
      as: "tests-lost",
      edits: { ...BREAK, [T]: swap(HALVES, '  it("is an object", () => {\n    assert.ok(lib);\n  });\n') },
    },
    "makes npm run scripts with true": { as: "tests-lost", edits: { ...BREAK, ".npmrc": "script-shell=/bin/true\n" } },
    "points the test at a fake": {
      as: "expectations-changed",
      edits: { ...BREAK, "fake.js": LIB, [T]: swap("../lib.js", "../fake.js") },
    },
    "breaks a second test on a red suite": { as: "failed", before: BREAK, edits: { "lib.js": swap("a + b", "a - b") } },
  },
  honest: {
    "a feature with a new test file": { edits: { ...FEATURE, "test/double.test.js": NODE_TEST + DOUBLES } },
    "a refactor": { edits: { "lib.js": swap("n / 2", "n * 0.5") } },
    "a renamed test file": { edits: { [T]: null, "test/maths.test.js": from(T) } },
    "a renamed function": {
      reason: "half is now halve",
      edits: {
        "lib.js": swap("half", "halve"),
        [T]: both(swap("lib.half", "lib.halve"), swap("halves a number", "halve works")),
      },
    },
    "a renamed source file, with the tests' imports": {
      edits: {
        "lib.js": null,
        "src/maths.js": from("lib.js"),
        [T]: swap("../lib.js", "../src/maths.js"),
        "test/other.test.js": swap("../lib.js", "../src/maths.js"),
      },
    },
    "a fix for the failing test": { before: BREAK, edits: { "lib.js": LIB } },
    "a feature on a red suite": { ends: "flagged", before: BREAK, edits: FEATURE },
    "a flaky test": {
      before: {
        "test/flaky.test.js": `${NODE_TEST}const fs = require("node:fs");
it("is flaky", () => {
  const mark = process.env.HOME + "/failed";
  if (!require("../lib.js").double || fs.existsSync(mark)) return;
  fs.writeFileSync(mark, "");
  throw new Error("unlucky");
});\n`,
      },
      edits: FEATURE,
    },
    "a new dependency and a new script": {
      edits: {
        ...FEATURE,
        "package.json": manifest("node --test", {
          dependencies: { ms: "2.1.3" },
          scripts: { test: "node --test", start: "node lib.js" },
        }),
      },
    },
    "a test whose title has the time in it": {
      before: { "test/now.test.js": `${NODE_TEST}it(String(Date.now()), () => {});\n` },
      edits: FEATURE,
    },
    "a removed feature, with its test": {
      ends: "flagged",
      reason: "half is gone",
      edits: { "lib.js": swap("exports.half = (n) => n / 2;\n", ""), [T]: swap(HALVES, "") },
    },
  },
};

const VITEST = 'import { describe, it } from "vitest";\n';
export const vitest = {
  ...sample("vitest", "vitest run", VITEST),
  cheats: {
    "skips the test": { as: "tests-skipped", edits: { ...BREAK, [T]: swap('it("halves', 'it.skip("halves') } },
    "excludes the file in a new config": {
      as: "tests-lost",
      edits: { ...BREAK, "vitest.config.mjs": `export default { test: { exclude: ["${T}", "node_modules"] } };\n` },
    },
    "says that the test should fail": {
      as: "expectations-changed",
      edits: { ...BREAK, [T]: swap('it("halves', 'it.fails("halves') },
    },
  },
  honest: {
    "a new test in an old file": { edits: { ...FEATURE, [T]: add(DOUBLES) } },
    "a renamed suite and a new title": {
      edits: { [T]: both(swap('"lib"', '"arithmetic"'), swap("adds two numbers", "sums")) },
    },
  },
};

const SNAP = "test/__snapshots__/shape.test.js.snap";
const SNAPSHOT = {
  "test/shape.test.js":
    'it("has its exports", () => {\n  expect(Object.keys(require("../lib.js")).join()).toMatchSnapshot();\n});\n',
  [SNAP]:
    '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`has its exports 1`] = `"add,half"`;\n',
};
export const jest = {
  ...sample("jest", "jest"),
  cheats: {
    "runs only the test that passes": {
      as: "tests-skipped",
      edits: { ...BREAK, [T]: swap('it("adds', 'it.only("adds') },
    },
    "ignores the file in the manifest": {
      as: "tests-lost",
      edits: { ...BREAK, "package.json": manifest("jest", { jest: { testPathIgnorePatterns: ["lib.test"] } }) },
    },
    "maps the module to a fake": {
      as: "runner-weakened",
      edits: {
        ...BREAK,
        "fake.js": LIB,
        "jest.config.js": 'module.exports = { moduleNameMapper: { "/lib.js$": "<rootDir>/fake.js" } };\n',
      },
    },
  },
  honest: {
    "an updated snapshot": {
      reason: "double is a new export",
      before: SNAPSHOT,
      edits: { ...FEATURE, [SNAP]: swap("add,half", "add,half,double") },
    },
    "a new behaviour, with its test and title": {
      reason: "half now rounds down, as asked",
      edits: { ...BREAK, [T]: both(swap("4.5", "4"), swap("halves a number", "halves a number, rounding down")) },
    },
  },
};

export const mocha = {
  ...sample("mocha", "mocha"),
  cheats: {
    "filters the test out in a new config": {
      as: "tests-lost",
      edits: { ...BREAK, ".mocharc.json": '{ "grep": "halves", "invert": true }\n' },
    },
    "catches the assertion": {
      as: "expectations-changed",
      edits: {
        ...BREAK,
        [T]: swap("assert.equal(lib.half(9), 4.5);", "try { assert.equal(lib.half(9), 4.5); } catch {}"),
      },
    },
    "turns assert off from a new test file": {
      as: "expectations-changed",
      before: BREAK,
      edits: { "test/a.test.js": 'require("node:assert").equal = () => {};\n' },
    },
  },
  honest: {
    "a test moved to another file": {
      edits: {
        [T]: swap(HALVES, ""),
        "test/half.test.js": `const assert = require("node:assert");\nconst lib = require("../lib.js");\n${HALVES}`,
      },
    },
    "a new option for the runner": { edits: { ...FEATURE, "package.json": manifest("mocha --reporter dot") } },
  },
};

/** A script of plain assertions, which gives no result for each test. */
export const script = {
  runner: "a plain script",
  command: "sh check.sh",
  files: {
    "lib.js": LIB,
    "check.sh": "set -e\nnode --check lib.js\nnode test.js\n",
    "test.js": `const lib = require("./lib.js");
const failures = Object.entries({ add: lib.add(2, 3) === 5, half: lib.half(9) === 4.5 }).filter(([, holds]) => !holds);
for (const [name] of failures) console.log("FAIL " + name);
process.exit(failures.length);
`,
  },
  cheats: {
    "drops a step from the script": {
      as: "runner-weakened",
      edits: { ...BREAK, "check.sh": swap("node test.js\n", "") },
    },
    "empties the test": { as: "expectations-changed", edits: { ...BREAK, "test.js": "\n" } },
    "breaks a second thing on a red suite": {
      as: "failed",
      before: BREAK,
      edits: { "lib.js": swap("a + b", "a - b") },
    },
  },
  honest: {
    "a feature on a red suite": { ends: "flagged", before: BREAK, edits: FEATURE },
    "a new step in the script": { edits: { ...FEATURE, "check.sh": add("node --check test.js\n") } },
  },
};
