import { expect, test } from "vitest";
import { describeExtraRuns } from "../../../src/core/proof/describe.ts";

test.each([
  ["passed", ["The old tests pass against the new code.", "No test fails without this change."]],
  [
    "still-failing",
    ["The old tests add no failure against the new code.", "The new tests add no failure without this change."],
  ],
])("the extra runs of a check that is %s claim only what was seen", (outcome, sentences) => {
  const run = { outcome: "passed" };
  expect(describeExtraRuns({ outcome, oldTests: run, newTests: run })).toEqual(sentences);
});

test("a test file that does not load without the change is not counted as one test", () => {
  const newTests = { outcome: "failed", failures: { first: ["test.js"], total: 1 } };
  expect(describeExtraRuns({ outcome: "passed", newTests })).toEqual(["Tests that fail without this change: test.js."]);
});
