import { modelOfTurn } from "../../core/board/evolve-provider.ts";
import { groupBy } from "../../core/board/group-by.ts";
import { addSpend, NO_SPEND, type Spend } from "../../core/protocol/outcome.ts";
import type { Live } from "../run/live.ts";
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
  /** The latest rounds that had a turn. */
  byRound: { round: number; spend: Spend; byAgent: Share[] }[];
}

type CountedTurn = PastTurn & { spend: Spend };

/** What the turns that began at or after `since` have spent, live ones included. */
export function spendingOf({ turns, titles }: RunHistory, live: Live | undefined, since = 0): Spending {
  const counted = [...turns.values()].flatMap((turn): CountedTurn[] => {
    const spend = (turn.end ?? live?.progress[turn.id])?.spend;
    return spend && turn.startedAt >= since ? [{ ...turn, spend }] : [];
  });
  const byAgent = (some: CountedTurn[]): Share[] => shares(some, ({ agent }) => agent);
  const costliest = (a: Share, b: Share): number =>
    b.spend.usd - a.spend.usd || b.spend.tokens - a.spend.tokens || b.spend.turns - a.spend.turns;
  return {
    total: totalOf(counted),
    byAgent: byAgent(counted).sort(costliest),
    byModel: shares(counted, modelOfTurn).sort(costliest),
    byTask: shares(counted, ({ task }) => task)
      .sort(costliest)
      .map((share) => ({ ...share, title: titles.get(share.name) ?? "" })),
    byRound: [...groupBy(counted, ({ round }) => [String(round)])]
      .slice(-ROUNDS_SHOWN)
      .map(([round, some]) => ({ round: Number(round), spend: totalOf(some), byAgent: byAgent(some) })),
  };
}

const totalOf = (turns: CountedTurn[]): Spend => turns.map(({ spend }) => spend).reduce(addSpend, NO_SPEND);

const shares = (turns: CountedTurn[], key: (turn: PastTurn) => string | undefined): Share[] =>
  [...groupBy(turns, (turn) => [key(turn) ?? []].flat())].map(([name, some]) => ({ name, spend: totalOf(some) }));
