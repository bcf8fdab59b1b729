import type { Points, SubscriptionReport, UsageWindow } from "./outcome-schema.ts";

export type { Points, SubscriptionReport, Usage, UsageWindow } from "./outcome-schema.ts";

export const WINDOWS = ["fiveHour", "weekly"] as const;

export type WindowName = (typeof WINDOWS)[number];

/** A subscription as status, the report and the dashboard show it. */
export interface SubscriptionStatus {
  account: string;
  /** `current` is unset once the window has reset. `used` is in percentage points. */
  windows: { name: WindowName; current?: UsageWindow; used: number }[];
}

/** Two reports of one turn as one. */
export function mergeReports(earlier?: SubscriptionReport, later?: SubscriptionReport): SubscriptionReport | undefined {
  if (!earlier || !later) return later ?? earlier;
  return {
    first: { ...later.first, ...earlier.first },
    last: { ...earlier.last, ...later.last },
    credits: earlier.credits === "in-use" ? earlier.credits : later.credits,
  };
}

export function addPoints(a: Points = {}, b: Points = {}): Points {
  const known = WINDOWS.filter((name) => (a[name] ?? b[name]) !== undefined);
  return Object.fromEntries(known.map((name) => [name, (a[name] ?? 0) + (b[name] ?? 0)]));
}
