import { counted, formatTokens, formatUsd } from "../../protocol/amounts.ts";
import { formatTime } from "../../protocol/file-name.ts";
import type { Limits } from "../../schedule/situation.ts";

export function limitsText({ usd, tokens, turns, until }: Limits): string {
  const parts = [
    usd && formatUsd(usd),
    formatTokens(tokens),
    counted(turns, "turn"),
    until && `until ${formatTime(until)}`,
  ];
  return parts.filter(Boolean).join(", ");
}
