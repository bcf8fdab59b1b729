import { expect, test } from "vitest";
import { readJUnit } from "../../../src/core/proof/formats/junit.ts";
import { tapReader } from "../../../src/core/proof/formats/tap.ts";
import { labelOf } from "../../../src/core/proof/test-result.ts";

const shown = (tests) => tests.map((test) => `${test.status} ${labelOf(test)}`);

function tap(text) {
  const reader = tapReader();
  for (const line of text.split("\n")) reader.read(line);
  return shown(reader.results());
}

test("TAP gives subtests, directives and escapes, and passes over its YAML blocks", () => {
  const text = `TAP version 14
# Subtest: sums
    ok 1 - adds # time=3ms
    not ok 2 - issue \\#4
      ---
      output: |
        ok 9 - quoted
      ...
    1..2
not ok 1 - sums
ok 2 later # SKIP no network
not ok 3 - planned # todo
1..3`;
  expect(tap(text)).toEqual([
    "passed sums > adds",
    "failed sums > issue #4",
    "failed sums",
    "skipped later",
    "skipped planned",
  ]);
});

test("output with no plan and no version is not TAP", () => {
  expect(tap("ok 200 from the server")).toEqual([]);
});

test.each([
  ["as it is", (xml) => xml],
  ["with a byte-order mark and CRLF", (xml) => `\uFEFF${xml.replaceAll("\n", "\r\n")}`],
  ["with a terminal's escapes", (xml) => xml.replace("wrong", "\u001b[31mwrong&#27;[0m")],
])("JUnit XML %s gives each test", (_, saved) => {
  const xml = `<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="outer"><testsuite name="inner">
  <testcase classname="app.Sums" name="a &amp; b"><system-out><![CDATA[<failure/>]]></system-out></testcase>
  <testcase classname="app.Sums" name="carries"><failure>wrong</failure></testcase>
  <testcase classname="Sums" file="spec/sums.rb" name="rounds"><skipped/></testcase>
</testsuite></testsuite></testsuites>`;
  expect(shown(readJUnit(saved(xml)))).toEqual([
    "passed app.Sums: a & b",
    "failed app.Sums: carries",
    "skipped spec/sums.rb: Sums > rounds",
  ]);
});

test.each(["", "<testsuite><testcase name=", "<project><testcase/></project>"])("%j is no report", (xml) => {
  expect(readJUnit(xml)).toEqual([]);
});
