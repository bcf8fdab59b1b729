/** How a turn's process came to its end. */
export type Outcome =
  /** It stopped by itself, with no fault. Whether it called `end_turn` shows in the messages that it left. */
  | { kind: "exited" }
  | { kind: "timed-out" }
  | { kind: "silent" }
  /** `rejected`: the API refused what it was sent, which may be something in the session's history. */
  | { kind: "crashed"; detail: string; rejected?: true }
  /** A login or billing failure. `detail` is the one instruction that fixes it. */
  | { kind: "login"; detail: string }
  /** The provider cannot run this turn at all: not installed, an unknown model, a setting that it lacks. */
  | { kind: "unusable"; detail: string }
  /** `until` is in milliseconds since the epoch. `modelOnly`: the account's other models are not affected. */
  | { kind: "usage-limit"; until?: number; modelOnly?: true }
  /** The service is overloaded or cannot be reached. */
  | { kind: "overload"; detail: string; modelOnly?: true }
  | { kind: "lost-session" }
  | { kind: "too-long" }
  /** It used up the share of dollars or tokens that it was handed. */
  | { kind: "budget" }
  | { kind: "interrupted" };

export interface Spend {
  /** Dollars that are known. */
  usd: number;
  /** Input, output and cache writes. */
  tokens: number;
  turns: number;
  /** Turns whose cost in dollars is not known, so that `usd` is a lower bound. */
  unpriced: number;
}

export const NO_SPEND: Spend = { usd: 0, tokens: 0, turns: 0, unpriced: 0 };

export const addSpend = (a: Spend, b: Spend): Spend => ({
  usd: a.usd + b.usd,
  tokens: a.tokens + b.tokens,
  turns: a.turns + b.turns,
  unpriced: a.unpriced + b.unpriced,
});

/** A tool call that the provider refused. `rule` is what `rounds allow` would need to grant it, if anything can. */
export interface Denial {
  call: string;
  rule?: string;
  edit: boolean;
  /** The task that it held up. */
  task?: string;
}
