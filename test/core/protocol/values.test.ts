import { expect, test } from "vitest";
import { readGate } from "../../../src/core/protocol/gate.ts";
import { nameFault, roomFault } from "../../../src/core/protocol/names.ts";
import { readDate, readDuration } from "../../../src/core/protocol/text/dates.ts";
import { readRef, readStatus } from "../../../src/core/protocol/values.ts";

test.each(
  [
    [readRef, "T-012", ["t-12", "12", "#12", " #T-012 ", "T012", "T-0012"]],
    [readRef, "R-003", ["r-3"]],
    [readRef, "t1", ["t1"]],
    [readStatus, "in-progress", ["In Progress", "IN_PROGRESS", "진행", "진행 중", "진행".normalize("NFD")]],
    [readStatus, undefined, ["", "constructor"]],
    [
      readDate,
      "2026-06-19",
      ["2026/6/19", "19.06.2026", "6/19/2026", "June 19th, 2026", "Fri, 19 Jun 2026", "19-Jun-2026"],
    ],
    [
      readDate,
      "2026-06-19",
      ["20260619", "2026년 6월 19일", "2026. 6. 19.", "2026-06-19T23:00:00Z", "2026-06-19 09:00"],
    ],
    [readDate, "2026-06-06", ["06/06/2026"]],
    [readDate, undefined, ["05/06/2026", "2026-02-29", "19/06/26", "June 19", "soon", "2026-06", ""]],
    [readDuration, 5_400_000, ["90m", "1h30m", "1h 30min", "1.5 Hours", "5400s"]],
    [readDuration, undefined, ["30", "", "m", "3 moons", "1h30", "-5m"]],
    [readGate, "check:test", ["Check: test", "check test"]],
    [readGate, "review:bob", ["review:@Bob"]],
    [readGate, undefined, ["test", "check:", "review:../x"]],
  ].map(([read, ...rest]) => [read.name, read, ...rest]),
)("%s %#", (_, read, value, texts) => {
  expect(texts.map((text) => read(text))).toEqual(texts.map(() => value));
});

test("names and rooms stay inside their folder", () => {
  for (const name of ["bob", "Front-End_2", "민수"])
    expect([nameFault(name), roomFault(name)]).toEqual([undefined, undefined]);
  for (const name of ["", "..", "a/b", "a\\b", ".hidden", "c:", "a\nb", "x".repeat(99)]) {
    expect([nameFault(name), roomFault(name)]).toEqual([expect.any(String), expect.any(String)]);
  }
  for (const name of ["User", "bot", "all", "none"]) expect(nameFault(name)).toContain("reserved");
});
