import { createLogUpdate } from "log-update";
import type { Live } from "../../api/run/live.ts";
import { toned } from "../../api/text/lines.ts";
import { turnName } from "../../api/text/log-formatter.ts";
import { liveTurns, type State } from "../../core/board/state.ts";
import { formatCost, formatDuration } from "../../core/protocol/text/amounts.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { render } from "../terminal.ts";

/** On a terminal, a line for each turn and check that is going on, kept below whatever is printed. */
export class Footer {
  private readonly update =
    process.stdout.isTTY && process.stdout.columns > 0 && process.env.TERM !== "dumb"
      ? createLogUpdate(process.stdout, { showCursor: true })
      : undefined;

  /** False if there is nothing to keep up to date. */
  draw(state: State, live: Live): boolean {
    if (!this.update) return false;
    const rows = [
      ...liveTurns(state).map((turn) => {
        const { activity, spend, worker } = live.progress[turn.id] ?? {};
        const cost = spend?.tokens && formatCost(spend, live.subscription);
        return [turnName(turn), worker, formatDuration(Date.now() - turn.startedAt), cost, activity]
          .filter(Boolean)
          .join(" · ");
      }),
      ...live.botBusy.map((label, index) => {
        const since = live.botBusySince?.[index];
        return [`the bot runs ${label}`, since && formatDuration(Date.now() - since)].filter(Boolean).join(" · ");
      }),
    ];
    const width = process.stdout.columns - 1;
    if (rows.length === 0) this.clear();
    else this.update(render(rows.map((row) => toned("strong", oneLine(`▸ ${row}`, width)))));
    return rows.length > 0;
  }

  clear(): void {
    this.update?.clear();
  }
}
