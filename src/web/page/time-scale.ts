import type { PastRound } from "../../api/dashboard/run-history.ts";

/** No round is narrower than this share of an average one, and no idle stretch wider than this share of an average turn. */
const NARROWEST_ROUND = 0.45;
const WIDEST_GAP = 0.3;

/**
 * Maps a time to a position from 0 to 1. Idle stretches are compressed and short rounds widened, so the scale is linear
 * only while a turn runs, and within one round.
 */
export function timeScale(rounds: PastRound[], now: number): (at: number) => number {
  const spans = rounds.flatMap(({ turns }) => turns.map(({ startedAt, end }) => [startedAt, end?.at ?? now] as const));
  const edges = rounds.flatMap(({ startedAt, lastAt }) => [startedAt, lastAt]);
  const knots = [...new Set([...edges, ...spans.flat()])].sort((a, b) => a - b);
  const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);
  const widestGap = (WIDEST_GAP * sum(spans.map(([from, to]) => to - from))) / spans.length || 1;

  const steps = knots.slice(1).map((to, n) => {
    const from = knots[n] ?? to;
    const busy = spans.some((span) => span[0] <= from && to <= span[1]);
    const round = rounds.findLast(({ startedAt }) => startedAt <= from);
    return { from, to, round, width: busy ? to - from : Math.min(to - from, widestGap) };
  });
  const narrowest = (NARROWEST_ROUND * sum(steps.map(({ width }) => width))) / rounds.length;
  for (const round of rounds) {
    const own = steps.filter((step) => step.round === round);
    const stretch = Math.max(1, narrowest / sum(own.map(({ width }) => width)));
    for (const step of own) step.width *= stretch;
  }
  const total = sum(steps.map(({ width }) => width)) || 1;
  return (at) =>
    sum(steps.map(({ from, to, width }) => width * Math.min(1, Math.max(0, (at - from) / (to - from))))) / total;
}
