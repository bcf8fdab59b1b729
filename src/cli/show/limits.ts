import { formatTime } from "../../core/protocol/message/file-name.ts";
import { counted, formatTokens, formatUsd } from "../../core/protocol/text/amounts.ts";
import type { Limits } from "../../core/schedule/situation.ts";
import type { Payer } from "../../providers/launch.ts";

export function limitsText({ usd, tokens, turns, until }: Limits): string {
  const parts = [
    usd && formatUsd(usd),
    formatTokens(tokens),
    counted(turns, "turn"),
    until && `until ${formatTime(until)}`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** The limits, and who pays for a provider's turns. */
export function termsText({ provider, payer, limits }: { provider: string; payer: Payer; limits: Limits }): string {
  const pays =
    payer !== "none" &&
    payer !== "unknown" &&
    `For ${provider}, ${payer === "api-key" ? "an API key" : "a subscription"} pays`;
  const sentences = [
    `Limits: ${limitsText(limits)}`,
    provider === "claude" && payer === "subscription" ? `${pays}, so dollars are API-equivalent` : pays,
    provider !== "claude" &&
      (payer === "api-key" || limits.usd) &&
      `No dollar limit holds for ${provider} turns, whose cost is unknown`,
  ];
  return `${sentences.filter(Boolean).join(". ")}.`;
}
