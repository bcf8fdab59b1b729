import { addDays } from "date-fns/addDays";
import { addHours } from "date-fns/addHours";
import { format } from "date-fns/format";
import { expect, test } from "vitest";
import { readUntil } from "../../src/cli/run/until.ts";

test.each([
  ["07:30", "07:30"],
  ["7.30", "07:30"],
  ["7am", "07:00"],
  ["7:05 P.M.", "19:05"],
  ["12am", "00:00"],
])("%s is the next %s", (text, clock) => {
  const until = readUntil(text);
  expect([format(until, "HH:mm"), until > Date.now(), until <= addHours(Date.now(), 25).getTime()]).toEqual([
    clock,
    true,
    true,
  ]);
});

test("a date with its time is local", () => {
  const day = format(addDays(Date.now(), 2), "yyyy-MM-dd");
  expect(format(readUntil(`${day} 07:30`), "yyyy-MM-dd HH:mm")).toBe(`${day} 07:30`);
});

test.each(["7", "25:00", "13pm", "2030-02-30 07:30", "tomorrow"])("%s is refused", (text) => {
  expect(() => readUntil(text)).toThrow("Give a time such as");
});
