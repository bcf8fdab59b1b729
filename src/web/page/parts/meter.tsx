import type { Spend } from "../../../core/protocol/outcome.ts";
import { counted, formatTokens, formatUsd } from "../../../core/protocol/text/amounts.ts";
import { useStatus } from "../status.ts";

export type Measure = "usd" | "tokens" | "turns";

export const AMOUNT: Record<Measure, (amount: number) => string> = {
  usd: formatUsd,
  tokens: formatTokens,
  turns: (turns) => counted(turns, "turn"),
};

/** The first measure in which anything was counted. */
export const mainMeasure = ({ usd, tokens }: Spend): Measure => (usd > 0 ? "usd" : tokens > 0 ? "tokens" : "turns");

/** How much of a limit a run has used: the run's own limit if that is known, or else the config's. */
export function Meter({ spend, measure }: { spend: Spend; measure: Measure }) {
  const { run, lastRun, configured } = useStatus();
  const own = run?.limits ?? lastRun?.limits;
  const limit = (own ?? configured.limits)[measure];
  if (!limit) return <span class="muted">{own ? "No cap in dollars" : "No budget in the config"}</span>;
  const share = spend[measure] / limit;
  const known = measure !== "usd" || spend.usd > 0 || spend.unpriced === 0;
  return (
    <>
      <Gauge share={share} />
      <span class="muted">
        {known ? `${Math.round(share * 100)}% of` : "Against"} {own ? "" : "the config's "}
        {AMOUNT[measure](limit)}
      </span>
    </>
  );
}

/** A bar that is `share` full. */
export function Gauge({ share }: { share: number }) {
  return (
    <span class={`meter ${share > 0.85 ? "near" : ""}`}>
      <i style={{ width: `${Math.min(1, share) * 100}%` }} />
    </span>
  );
}
