import fc from "fast-check";
import { expect, test } from "vitest";
import { limitReached, shareOf } from "../../../src/core/schedule/budget.ts";
import { NOW, situation } from "./situation.ts";

const share = (given) => shareOf(situation(given).state, situation(given));

test.each([
  [{ spent: { usd: 999, tokens: 999, turns: 9 }, stalled: 2, limits: { until: NOW + 1 } }, undefined],
  [{ spent: { usd: 4.9999 }, limits: { usd: 5 } }, "the budget of $5 is spent"],
  [{ spent: { tokens: 1000 } }, "the limit of 1000 tokens is reached"],
  [{ spent: { turns: 9 }, live: [{ agent: "alice" }] }, "the limit of 10 turns is reached"],
  [{ limits: { until: NOW } }, "the time set by --until has come"],
  [{ stalled: 3 }, "3 rounds in a row made no progress"],
])("%j: %s", (given, reason) => expect(limitReached(situation(given))).toBe(reason));

test.each([
  [{ spent: { tokens: 400 } }, { tokens: 600 }],
  [
    { spent: { usd: 1 }, limits: { usd: 5 }, parallel: 2 },
    { usd: 2, tokens: 500 },
  ],
  [{ parallel: 50 }, { tokens: 250 }],
  [{ limits: { usd: 5 }, parallel: 2, live: [{ agent: "bob", share: { usd: 5, tokens: 1 } }] }, undefined],
])("the share of %j is %j", (given, expected) => expect(share(given)).toEqual(expected));

test("however turns start and end, their shares never pass what is left", () => {
  const moves = fc.array(fc.option(fc.double({ min: 0, max: 1, noNaN: true })), { maxLength: 40 });
  const holds = (parallel, uses) => {
    const spent = { usd: 0, tokens: 0 };
    const live = [];
    for (const [n, used] of uses.entries()) {
      const ended = used !== null && live.shift();
      if (ended) spent.usd += ended.share.usd * used;
      if (ended) spent.tokens += Math.floor(ended.share.tokens * used);
      const given = live.length < parallel && share({ parallel, spent, live, limits: { usd: 5 } });
      if (given) live.push({ agent: `agent${n}`, share: given });
      const total = (key) => live.reduce((sum, turn) => sum + turn.share[key], spent[key]);
      expect(total("usd")).toBeLessThanOrEqual(5 + 1e-9);
      expect(total("tokens")).toBeLessThanOrEqual(1000);
    }
  };
  fc.assert(fc.property(fc.integer({ min: 1, max: 4 }), moves, holds), { seed: 4 });
});
