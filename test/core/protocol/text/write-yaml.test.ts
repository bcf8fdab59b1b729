import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { yamlEntry } from "../../../../src/core/protocol/text/write-yaml.ts";
import { seeded } from "../../../support/sweep.ts";
import { awkwardData, awkwardText } from "../awkward-text.ts";

test.each([
  ["Add a chart, 대시보드", "Add a chart, 대시보드"],
  ["2026-06-09", '"2026-06-09"'],
  ["no", '"no"'],
  [null, "null"],
  ["one\n\ntwo", "|-\n    one\n\n    two"],
  ["bell\x07\x9b", String.raw`"bell\u0007\u009b"`],
  [["T-001", "check:test", "a, b"], '[T-001, check:test, "a, b"]'],
  [{ n: 1e21 }, '{"n": 1.0e+21}'],
])("%j", (value, written) => {
  expect(yamlEntry("key", value, 2)).toBe(`  key: ${written}\n`);
});

test("YAML 1.1 and 1.2 read any entry back, and it holds no control character", () => {
  const holds = fc.property(
    awkwardText.filter((key) => key !== "<<"),
    fc.oneof(awkwardText, awkwardData),
    (key, value) => {
      const text = `top:\n${yamlEntry(key, value, 2)}end: 1\n`;
      expect(text).not.toMatch(/[^\P{Cc}\n]/u);
      for (const version of ["1.1", "1.2"]) expect(parse(text, { version })).toEqual({ top: { [key]: value }, end: 1 });
    },
  );
  fc.assert(holds, seeded(2000, 5));
});
