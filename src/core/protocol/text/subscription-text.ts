import type { SubscriptionStatus, WindowName } from "../subscription.ts";
import { formatDuration } from "./amounts.ts";

export const WINDOW_LABELS: Record<WindowName, string> = { fiveHour: "five-hour limit", weekly: "weekly limit" };

type Window = SubscriptionStatus["windows"][number];

export const formatPercent = (percent: number): string =>
  percent > 0 && percent < 1 ? "under 1%" : `${Math.round(percent)}%`;

/** Such as `resets in 2h; this run used 23%`. `user` is who used it. */
export function describeUse({ current, used }: Window, user: string, now = Date.now()): string {
  const reset = current ? `resets in ${formatDuration(current.resetsAt - now)}; ` : "";
  return `${reset}${user} used ${formatPercent(used)}`;
}

/** A line for each window, such as `claude, weekly limit: 21% (resets in 3d; this run used 1%)`. */
export const describeSubscription = ({ account, windows }: SubscriptionStatus, user: string): string[] =>
  windows.map((window) => {
    const level = window.current ? formatPercent(window.current.percent) : "has reset";
    return `${account}, ${WINDOW_LABELS[window.name]}: ${level} (${describeUse(window, user)})`;
  });
