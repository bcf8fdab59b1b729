import type { Spend } from "../outcome.ts";

export const counted = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const formatUsd = (usd: number): string => `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;

export function formatTokens(tokens: number): string {
  const [size, unit] = tokens >= 1e6 ? [1e6, "M"] : tokens >= 1e3 ? [1e3, "k"] : [1, ""];
  return `${Number((tokens / size).toFixed(1))}${unit} tokens`;
}

export function formatDuration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (ms < 9950) return `${(Math.max(0, ms) / 1000).toFixed(1)}s`;
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes}m ${seconds % 60}s`;
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? `${hours}h ${minutes % 60}m` : `${Math.floor(hours / 24)} days`;
}

/** A cost that is not known is never worded as 0. */
export function formatCost({ usd, unpriced }: Spend, subscription = false): string {
  if (unpriced > 0 && usd === 0) return "cost unknown";
  return `${unpriced > 0 ? "at least " : ""}${formatUsd(usd)}${subscription ? " API-equivalent" : ""}`;
}

/** The cost, and the tokens if any were counted. */
export const formatSpend = (spend: Spend, subscription = false): string =>
  `${formatCost(spend, subscription)}${spend.tokens > 0 ? `, ${formatTokens(spend.tokens)}` : ""}`;
