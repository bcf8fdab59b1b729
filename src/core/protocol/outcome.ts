import type { Spend } from "./outcome-schema.ts";

export type { Denial, Outcome, Spend } from "./outcome-schema.ts";

export const NO_SPEND: Spend = { usd: 0, tokens: 0, turns: 0, unpriced: 0 };

export const addSpend = (a: Spend, b: Spend): Spend => ({
  usd: a.usd + b.usd,
  tokens: a.tokens + b.tokens,
  turns: a.turns + b.turns,
  unpriced: a.unpriced + b.unpriced,
});
