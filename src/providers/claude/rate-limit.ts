import type { Outcome } from "../../core/protocol/outcome.ts";
import type { SubscriptionReport, Usage, UsageWindow } from "../../core/protocol/subscription.ts";

/** Where Claude Code itself begins to warn of the five-hour limit. */
const NEAR_LIMIT_PERCENT = 90;

interface Window {
  utilization?: number;
  /** In seconds since the epoch. */
  resetsAt?: number;
}

/** The body of a `rate_limit_event`, which only a subscription has. */
export interface RateLimit extends Window {
  status?: string;
  rateLimitType?: string;
  overageStatus?: string;
  /** The limit was passed, and the request was billed. */
  isUsingOverage?: boolean;
  /** The request was paid for with credits, with no limit passed. */
  overageInUse?: boolean;
  errorCode?: string;
  unifiedWindows?: Record<string, Window | undefined>;
}

export function reportOf(info: RateLimit): SubscriptionReport {
  const named = (name: string) => info.unifiedWindows?.[name] ?? (info.rateLimitType === name ? info : undefined);
  const [fiveHour, weekly] = [windowOf(named("five_hour")), windowOf(named("seven_day"))];
  const usage: Usage = { ...(fiveHour && { fiveHour }), ...(weekly && { weekly }) };
  const near = (fiveHour?.percent ?? 0) >= NEAR_LIMIT_PERCENT && info.overageStatus?.startsWith("allowed");
  return { first: usage, last: usage, credits: info.overageInUse ? "in-use" : near ? "near" : undefined };
}

/** Limits such as `seven_day_opus` apply to one model only. */
export function limitOf({ resetsAt, rateLimitType }: RateLimit): Outcome {
  const modelOnly = rateLimitType?.startsWith("seven_day_") || undefined;
  return { kind: "usage-limit", until: resetsAt && resetsAt * 1000, modelOnly };
}

function windowOf({ utilization, resetsAt }: Window = {}): UsageWindow | undefined {
  if (utilization === undefined || !resetsAt) return undefined;
  return { percent: Math.round(utilization * 1000) / 10, resetsAt: resetsAt * 1000 };
}
