import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { SubscriptionReport, Usage } from "../../core/protocol/subscription.ts";
import { ifPossible, readOrEmpty } from "../../system/files/files.ts";
import { parseJson } from "../output/json.ts";

interface Window {
  used_percent?: number;
  window_minutes?: number;
  /** In seconds since the epoch. */
  resets_at?: number;
}

interface Row {
  timestamp?: string;
  payload?: { rate_limits?: { limit_id?: string; primary?: Window | null; secondary?: Window | null } | null };
}

const WINDOW_NAMES: Record<number, keyof Usage> = { 300: "fiveHour", 10080: "weekly" };

/** Codex prints no percentages, but writes them to the session's log. `since` leaves out the session's earlier turns. */
export function subscriptionReport(codexHome: string, thread: string, since: number): SubscriptionReport | undefined {
  const log = findLog(join(codexHome, "sessions"), `${thread}.jsonl`);
  const readings = (log ? readOrEmpty(log) : "")
    .split("\n")
    .filter((line) => line.includes('"rate_limits":{'))
    .flatMap((line) => parseJson<Row>(line) ?? [])
    .filter(({ timestamp = "" }) => Date.parse(timestamp) >= since)
    .map(usageIn)
    .filter((usage) => Object.keys(usage).length > 0);
  const [first] = readings;
  return first && { first, last: readings.at(-1) ?? first };
}

function usageIn({ payload }: Row): Usage {
  const { limit_id = "codex", primary, secondary } = payload?.rate_limits ?? {};
  const usage: Usage = {};
  // Any other id is the limit of one model.
  for (const window of limit_id === "codex" ? [primary, secondary] : []) {
    const name = WINDOW_NAMES[window?.window_minutes ?? 0];
    if (name && window?.resets_at)
      usage[name] = { percent: window.used_percent ?? 0, resetsAt: window.resets_at * 1000 };
  }
  return usage;
}

/** Logs lie in `YEAR/MONTH/DAY`, so the newest folders are searched first. */
function findLog(folder: string, ending: string): string | undefined {
  const names = (ifPossible(() => readdirSync(folder)) ?? []).sort().reverse();
  for (const name of names) {
    const path = join(folder, name);
    const found = /^\d+$/.test(name) ? findLog(path, ending) : name.endsWith(ending) && path;
    if (found) return found;
  }
  return undefined;
}
