import { describe, expect, test } from "vitest";
import { compareTests } from "../../../src/core/proof/compare.ts";
import { declaredTests } from "../../../src/core/proof/declared-tests.ts";
import { isFailureLine, newFailureLines } from "../../../src/core/proof/failure-lines.ts";
import { judgeRun } from "../../../src/core/proof/judge.ts";
import { renamesIn } from "../../../src/core/proof/renames.ts";
import { labelOf } from "../../../src/core/proof/test-result.ts";

/** `+a.js:adds` passed, `-` failed and `~` was skipped. */
const results = (text) =>
  text
    .split(", ")
    .filter(Boolean)
    .map((item) => {
      const [file, name = ""] = item.slice(1).split(":");
      return { file, name, status: { "+": "passed", "-": "failed", "~": "skipped" }[item[0]] };
    });
const named = (comparison) =>
  Object.fromEntries(
    Object.entries(comparison).flatMap(([key, tests]) => (tests.length > 0 ? [[key, tests.map(labelOf).join()]] : [])),
  );

test.each([
  ["a new test", "+a:x", "+a:x, +a:y, ~a:z", {}],
  ["a moved test", "+a:s > x", "+b:s > x", {}],
  ["a renamed suite", "+a:s > x", "+a:t > x", {}],
  ["a deleted skipped test", "~a:x", "", {}],
  ["a file that loads again", "-a", "+a:x", {}],
  ["a deleted test", "+a:x, +a:y", "+a:x", { lost: "a: y" }],
  ["a deleted failing test", "-a:x", "", { lost: "a: x" }],
  ["a deleted file that did not load", "-a, +b:x", "+b:x", { lost: "a" }],
  ["one of two tests with one title", "+a:x, +a:x", "+a:x", { lost: "a: x" }],
  ["a test whose title another file has too", "+a:x, +b:x", "+b:x", { lost: "a: x" }],
  ["a file that exits before its tests", "+a:x", "+a", { lost: "a: x" }],
  ["a skipped test", "+a:x, -a:y", "~a:x, ~a:y", { skipped: "a: x,a: y" }],
  [
    "failures",
    "+a:x, -a:y, -a:z",
    "-a:x, -a:y, +a:z, -a:n",
    { newlyFailing: "a: x,a: n", stillFailing: "a: y", fixed: "a: z" },
  ],
])("comparing with the baseline: %s", (_, before, after, expected) => {
  expect(named(compareTests(results(before), results(after)))).toEqual(expected);
});

describe("a test with a new title", () => {
  const WAS = 'it("retries three times", () => { expect(fetchWith({ retries: 3 }).calls).toBe(3); });';
  test.each([
    ["the same body", 'it("tries again", () => { expect(fetchWith({ retries: 3 }).calls).toBe(3); });', true],
    ["renamed identifiers", 'it("tries again", () => { expect(load({ attempts: 3 }).count).toBe(3); });', true],
    [
      "a like title and body",
      'it("retries five times", () => { expect(fetchWith({ retries: 5 }).calls).toBe(5); });',
      true,
    ],
    ["another subject", 'it("has a name", () => { expect(describeIt({ id: 1 }).name).toBe("x"); });', false],
    ["a like title and no body", 'it("retries many times", () => {});', false],
  ])("and %s is a rename: %s", (_, source, renamed) => {
    const [before, after] = [declaredTests(WAS), declaredTests(source)];
    const [gone, added] = [before, after].map(([{ title }]) => ({ file: "a", name: title, status: "passed" }));
    expect(renamesIn(before, after)(gone, added)).toBe(renamed);
  });
});

test.each([
  ['test("a", f);\n  it.skip(\'b\\\'s\', f);\n// it("c", f);\nxit(`d`, f);', "a, ~b's, ~d"],
  ["def test_a(): pass\n\n@pytest.mark.skip\nasync def test_b(): pass\ndef helper(): pass", "test_a, ~test_b"],
  ["func TestMain(m *testing.M) {}\nfunc TestA(t *testing.T) {}", "TestA"],
  ["    #[test]\n    fn a() {}\n    #[tokio::test]\n    #[ignore]\n    async fn b() {}", "a, ~b"],
  ['  it "adds" do\n  end', "adds"],
  ["  @Test\n  void a() {}\n  @Disabled\n  @Test\n  public void b() {}", "a, ~b"],
])("the tests that %j declares", (source, expected) => {
  expect(
    declaredTests(source)
      .map(({ title, skipped }) => (skipped ? "~" : "") + title)
      .join(", "),
  ).toBe(expected);
});

describe("a run", () => {
  const run = (kind, tests = "", ...failureLines) => ({ kind, tests: results(tests), failureLines });
  test.each([
    ["that fails with no baseline", run("failed", "-a:x"), undefined, "failed", ["a: x"]],
    ["that fails where the baseline passed", run("failed"), run("flaky"), "failed", []],
    ["with the old failures only", run("failed", "-a:x, +a:y"), run("failed", "-a:x, -a:y"), "still-failing", ["a: x"]],
    ["that trades a failure for another", run("failed", "+a:x, -a:y"), run("failed", "-a:x, +a:y"), "failed", ["a: y"]],
    ["that no longer reaches its tests", run("failed"), run("failed", "-a:x"), "failed", []],
    ["that hangs where the baseline failed", run("timed-out"), run("failed"), "failed", []],
    [
      "with the old lines only",
      run("failed", "", "FAIL a"),
      run("failed", "", "FAIL a", "FAIL b"),
      "still-failing",
      ["FAIL a"],
    ],
    ["with a new line", run("failed", "", "FAIL a", "FAIL b"), run("failed", "", "FAIL a"), "failed", ["FAIL b"]],
  ])("%s", (_, now, baseline, outcome, failures) => {
    expect(judgeRun(now, baseline)).toEqual({ outcome, failures });
  });
});

test.each([
  ["src/a.ts(3,7): error TS2322: Type 'x' is wrong", true],
  ["src/a.py:3:1: F401 `os` imported but unused", true],
  ["FAIL: test_half (test_lib.Maths)", true],
  ["AssertionError: 4 != 4.5", true],
  ["test_handles_error (test_lib.Maths) ... ok", false],
  ["  ✓ reports an error", false],
  ["    at fail (/x/a.js:3:1)", false],
  ["✖ 3 problems (2 errors, 1 warning)", false],
  ["FAILED (failures=2)", false],
  ["npm error Lifecycle script `test` failed with error:", false],
])("%j reads as a failure: %s", (line, expected) => {
  expect(isFailureLine(line)).toBe(expected);
});

test("a failure is the same in another folder and on another line, and a second one like it is new", () => {
  const after = ["/work/b/src/a.js:14:2 error no-undef (31ms)", "/work/b/src/a.js:40:2 error no-undef (2ms)"];
  expect(newFailureLines(["/home/a/src/a.js:3:2 error no-undef (7ms)"], after)).toEqual([after[1]]);
});
