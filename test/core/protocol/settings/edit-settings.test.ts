import fc from "fast-check";
import { expect, test } from "vitest";
import { setConfigValue, setRoleValue, writeRole } from "../../../../src/core/protocol/settings/edit-settings.ts";
import { readConfig } from "../../../../src/core/protocol/settings/read-config.ts";
import { readRole } from "../../../../src/core/protocol/settings/read-role.ts";
import { seeded } from "../../../support/sweep.ts";
import { awkwardText } from "../awkward-text.ts";

test.each([
  ["", "parallel", 2, "parallel: 2\n"],
  ["# parallel: 1", "limits.turns", 5, "# parallel: 1\nlimits:\n  turns: 5\n"],
  [
    "Parallel: 1   # why\r\n\r\n# next\r\nsetup: a: b\r\n",
    "parallel",
    2,
    "Parallel: 2   # why\r\n\r\n# next\r\nsetup: a: b\r\n",
  ],
  [
    "checks:\n    a: x\n\n# next\nparallel: 1\n",
    "checks.b",
    "y",
    'checks:\n    a: x\n    b: "y"\n\n# next\nparallel: 1\n',
  ],
  ["checks: {a: x} # why\n", "checks.b", "z", "checks: # why\n  a: x\n  b: z\n"],
  ["allow:\n- a # one\n# two\n- b\n", "allow", ["a", "b", "c"], "allow:\n- a # one\n# two\n- b\n- c\n"],
  ["allow:\n  # - old\nparallel: 1\n", "allow", ["a"], "# - old\nallow: [a]\nparallel: 1\n"],
  ["setup: |\n  a\nparallel: 1\n", "setup", undefined, "parallel: 1\n"],
  ['{"parallel": 1}', "isolate", true, "parallel: 1\nisolate: true\n"],
])("%j with %s set", (text, path, value, edited) => {
  expect(setConfigValue(text, path.split("."), value)).toBe(edited);
});

test("a role keeps its comments and its text", () => {
  const text = "---\n# who\nreports-to: a # lead\n---\n\nstatus: prose\n";
  expect(setRoleValue(text, "reports_to", "b")).toBe(text.replace(": a", ": b"));
  expect(setRoleValue(setRoleValue(text, "status", "benched"), "status", undefined)).toBe(text);
  expect(setRoleValue("Builds.\n", "status", "benched")).toBe("---\nstatus: benched\n---\n\nBuilds.\n");
});

test("any text that is set reads back", () => {
  const holds = fc.property(awkwardText, (text) => {
    const config = setConfigValue(setConfigValue("checks: {a: x}", ["checks", "b"], text), ["allow"], [text]);
    // An empty check is refused.
    if (text.trim()) expect(readConfig(config)).toMatchObject({ checks: { a: "x", b: text }, allow: [text] });
    const role = writeRole({ command: text, model: undefined }, "Builds.");
    expect(readRole(setRoleValue(role, "status", "benched"), "bob")).toMatchObject({ command: text, text: "Builds." });
  });
  fc.assert(holds, seeded(500, 7));
});
