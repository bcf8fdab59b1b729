import { modelOfTurn } from "../../core/board/evolve-provider.ts";
import { groupBy } from "../../core/board/group-by.ts";
import { addSpend, NO_SPEND, type Spend } from "../../core/protocol/outcome.ts";
import type { PastTurn, RunHistory } from "./run-history.ts";

const ROUNDS_SHOWN = 60;

export interface Share {
  name: string;
  spend: Spend;
}

export interface Spending {
  total: Spend;
  byAgent: Share[];
  byModel: Share[];
  byTask: (Share & { title: string })[];
  /** The latest that had a turn. */
  byRound: { round: number; spend: Spend; byAgent: Share[] }[];
}

/** What the turns that began at or after `since` have spent. */
export function spendingOf({ turns, titles }: RunHistory, since = 0): Spending {
  const ended = [...turns.values()].filter(({ startedAt, end }) => end && startedAt >= since);
  const byAgent = (some: PastTurn[]): Share[] => shares(some, ({ agent }) => agent);
  const dearest = (a: Share, b: Share): number =>
    b.spend.usd - a.spend.usd || b.spend.tokens - a.spend.tokens || b.spend.turns - a.spend.turns;
  return {
    total: totalOf(ended),
    byAgent: byAgent(ended).sort(dearest),
    byModel: shares(ended, modelOfTurn).sort(dearest),
    byTask: shares(ended, ({ task }) => task)
      .sort(dearest)
      .map((share) => ({ ...share, title: titles.get(share.name) ?? "" })),
    byRound: [...groupBy(ended, ({ round }) => [String(round)])]
      .slice(-ROUNDS_SHOWN)
      .map(([round, some]) => ({ round: Number(round), spend: totalOf(some), byAgent: byAgent(some) })),
  };
}

const totalOf = (turns: PastTurn[]): Spend => turns.map(({ end }) => end?.spend ?? NO_SPEND).reduce(addSpend, NO_SPEND);

const shares = (turns: PastTurn[], key: (turn: PastTurn) => string | undefined): Share[] =>
  [...groupBy(turns, (turn) => [key(turn) ?? []].flat())].map(([name, some]) => ({ name, spend: totalOf(some) }));
