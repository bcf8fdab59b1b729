import { expect, test } from "vitest";
import { timeScale } from "../../../src/web/page/time-scale.ts";

const MINUTE = 60_000;

function round(...spans) {
  const turns = spans.map(([from, to]) => ({ startedAt: from * MINUTE, end: to && { at: to * MINUTE } }));
  return { startedAt: turns[0].startedAt, lastAt: turns.at(-1).end?.at ?? turns.at(-1).startedAt, turns };
}

const widths = (rounds, now, ...spans) => {
  const place = timeScale(rounds, now * MINUTE);
  return spans.map(([from, to]) => place(to * MINUTE) - place(from * MINUTE));
};

test("turns keep their proportions, and a night's pause takes less room than a turn", () => {
  const [short, long, pause] = widths([round([0, 5], [5, 15]), round([600, 610])], 610, [0, 5], [5, 15], [15, 600]);
  expect(long / short).toBeCloseTo(2);
  expect(pause).toBeLessThan(short);
});

test("a round of seconds beside one of an hour is still wide enough to pick", () => {
  expect(widths([round([0, 60]), round([60, 60.05])], 61, [60, 60.05])[0]).toBeGreaterThan(0.15);
});

test("a live turn reaches the right edge, and a round of one instant has a place", () => {
  expect(widths([round([0])], 3, [0, 3])).toEqual([1]);
  expect(timeScale([{ startedAt: 5, lastAt: 5, turns: [] }], 5)(5)).toBe(0);
});
