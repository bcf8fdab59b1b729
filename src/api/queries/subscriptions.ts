import type { State } from "../../core/board/state.ts";
import { type Points, type SubscriptionStatus, WINDOWS } from "../../core/protocol/subscription.ts";

/**
 * The latest reading of each subscription's windows. `usedBy` maps accounts to the percentage points to show as used,
 * and excludes other accounts. By default, the points are those of the latest run on each account.
 */
export function subscriptionsOf(state: State, usedBy?: Record<string, Points>, now = Date.now()): SubscriptionStatus[] {
  return [...state.subscriptions].flatMap(([account, subscription]) => {
    const used = usedBy ? usedBy[account] : subscription.used;
    const windows = WINDOWS.flatMap((name) => {
      const window = subscription[name];
      return window && used
        ? [{ name, used: used[name] ?? 0, current: window.resetsAt > now ? window : undefined }]
        : [];
    });
    return windows.length > 0 ? [{ account, windows }] : [];
  });
}
