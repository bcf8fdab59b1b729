import type { State } from "../../core/board/state.ts";
import { type Points, type SubscriptionStatus, WINDOWS } from "../../core/protocol/subscription.ts";

/**
 * Each subscription's windows as they were last read. `usedBy` gives, by account, the points to show as used, and
 * leaves out the other accounts. Unset: those of the latest run on each.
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
