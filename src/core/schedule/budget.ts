import type { State } from "../board/state.ts";
import { headlessTurns } from "../board/state.ts";
import type { Turn } from "../board/turn.ts";
import { NO_SPEND, type Spend } from "../protocol/outcome.ts";
import type { Limits, Situation } from "./situation.ts";

/** The smallest budget that can pay for a request. */
const LEAST_USD = 0.001;

/** The limit that forbids another turn, as a sentence. */
export function limitReached({ state, plan: { limits }, now }: Situation): string | undefined {
  const { usd, tokens, turns } = spentUnder(limits, state);
  if (limits.usd !== undefined && limits.usd - usd < LEAST_USD) return `the budget of $${limits.usd} is spent`;
  if (tokens >= limits.tokens) return `the limit of ${limits.tokens} tokens is reached`;
  if (turns + headlessTurns(state).length >= limits.turns) return `the limit of ${limits.turns} turns is reached`;
  if (limits.until !== undefined && now >= limits.until) return "the time set by --until has come";
  const stalled = state.run?.stalled ?? 0;
  return stalled >= limits.stallRounds ? `${stalled} rounds in a row made no progress` : undefined;
}

/**
 * A new turn's share of the budget that is neither spent nor reserved for a live turn, if that is enough to start one.
 */
export function shareOf(state: State, { plan: { limits, parallel } }: Situation): Turn["share"] | undefined {
  const live = headlessTurns(state);
  const spent = spentUnder(limits, state);
  // A workflow's temps can outnumber the roster.
  const agents = [...state.work.values()].some((work) => work.batch) ? parallel : state.team.members.length;
  const slots = Math.max(1, Math.min(parallel, agents) - live.length);
  const left = (limit: number, key: "usd" | "tokens"): number =>
    live.reduce((rest, turn) => rest - (turn.share[key] ?? 0), limit - spent[key]);

  const tokens = Math.ceil(left(limits.tokens, "tokens") / slots);
  if (tokens <= 0) return undefined;
  if (limits.usd === undefined) return { tokens };
  const usd = left(limits.usd, "usd");
  return usd < LEAST_USD ? undefined : { tokens, usd: Math.max(LEAST_USD, usd / slots) };
}

function spentUnder({ paidOnly }: Limits, { run }: State): Spend {
  const spend = run?.spend ?? NO_SPEND;
  return paidOnly ? { ...spend, usd: spend.usd - (run?.coveredUsd ?? 0) } : spend;
}
