import { formatTime } from "../../core/protocol/message/file-name.ts";
import { ABILITIES } from "../../core/protocol/settings/abilities.ts";
import type { ProviderName } from "../../core/protocol/settings/role.ts";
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
export function termsText({
  provider,
  payer,
  limits,
}: {
  provider: ProviderName;
  payer: Payer;
  limits: Limits;
}): string {
  const { reportsDollars } = ABILITIES[provider];
  const pays =
    payer !== "none" &&
    payer !== "unknown" &&
    `For ${provider}, ${payer === "api-key" ? "an API key" : "a subscription"} pays`;
  const sentences = [
    `Limits: ${limitsText(limits)}`,
    reportsDollars && payer === "subscription" ? `${pays}, so dollars are API-equivalent` : pays,
    !reportsDollars &&
      (payer === "api-key" || limits.usd) &&
      `No dollar limit holds for ${provider} turns, whose cost is unknown`,
  ];
  return `${sentences.filter(Boolean).join(". ")}.`;
}
