export const WINDOWS = ["fiveHour", "weekly"] as const;

export type WindowName = (typeof WINDOWS)[number];

export interface UsageWindow {
  percent: number;
  /** In milliseconds since the epoch. */
  resetsAt: number;
}

/** How much of a subscription's allowance is used, by everyone who is logged in to it. */
export type Usage = Partial<Record<WindowName, UsageWindow>>;

/** Percentage points of each window. They can pass 100, since a long run sees several windows. */
export type Points = Partial<Record<WindowName, number>>;

/** What a CLI said of the subscription that a turn ran on. */
export interface SubscriptionReport {
  /** After the turn's first request, and after its last. */
  first: Usage;
  last: Usage;
  /** `near`: the five-hour limit is close, and requests beyond it would be billed. `in-use`: paid credits are being spent. */
  credits?: "near" | "in-use";
}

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
