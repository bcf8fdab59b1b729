import { createLogUpdate } from "log-update";
import { liveTurns, type State } from "../../board/state.ts";
import type { RunEvent } from "../../engine/context.ts";
import type { Live } from "../../operations/live.ts";
import { formatCost, formatDuration } from "../../protocol/amounts.ts";
import { formatTime } from "../../protocol/file-name.ts";
import { oneLine } from "../../protocol/plain-text.ts";
import { limitsText } from "../show/limits.ts";
import { Story, turnName } from "../show/story.ts";
import { type Lines, print, render, toned } from "../terminal.ts";

const REDRAW_MS = 250;

const PAYERS = {
  "api-key": "an API key pays",
  subscription: "a subscription pays, so dollars are API-equivalent",
  none: "",
};

/** Prints a run's story. On a terminal, the turns that are going on stay below it. */
export class Display {
  private readonly story = new Story();
  private readonly footer = process.stdout.isTTY ? createLogUpdate(process.stdout, { showCursor: true }) : undefined;
  private timer?: NodeJS.Timeout;
  private state?: State;
  private live?: Live;
  private paused = false;
  /** A run that wakes and finds nothing to do says the same again. */
  private lastSaid = "";

  hear(event: RunEvent, live: Live): void {
    this.live = live;
    this.story.subscription = !!live.subscription;
    if (event.kind === "committed") this.state = event.after;
    const lines = this.linesFor(event);
    const said = render(lines);
    if (said && said !== this.lastSaid) {
      this.lastSaid = said;
      this.footer?.clear();
      print(lines);
    }
    if (said || !this.timer) this.draw();
  }

  /** Leaves the terminal to a question. */
  async aside<T>(work: () => Promise<T>): Promise<T> {
    this.close();
    try {
      return await work();
    } finally {
      this.paused = false;
    }
  }

  close(): void {
    this.paused = true;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.footer?.clear();
  }

  private linesFor(event: RunEvent): Lines {
    switch (event.kind) {
      case "committed":
        return this.story.tell(event.commit, event.after);
      case "terms": {
        const payer = PAYERS[event.payer] && ` For ${event.provider}, ${PAYERS[event.payer]}.`;
        return [toned("faint", `  Limits: ${limitsText(event.limits)}.${payer}`)];
      }
      case "waiting":
        if (event.for === "provider") return [`Sleeping until ${formatTime(event.until ?? 0)}.`];
        return [
          event.for === "user"
            ? "Waiting for you. See: rounds status"
            : "Nothing to do. Sleeping until a message arrives.",
        ];
      case "note":
        return [toned("notable", `  ${event.text}`)];
      case "progress":
      case "bot-busy":
        return [];
    }
  }

  private draw(): void {
    const { footer, state, live } = this;
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!footer || !state || !live || this.paused) return;
    const rows = [
      ...liveTurns(state).map((turn) => {
        const { activity, spend } = live.progress[turn.id] ?? {};
        const cost = spend?.tokens && formatCost(spend, live.subscription);
        return [turnName(turn), formatDuration(Date.now() - turn.startedAt), cost, activity]
          .filter(Boolean)
          .join(" · ");
      }),
      ...live.botBusy.map((label) => `the bot runs ${label}`),
    ];
    if (rows.length === 0) {
      footer.clear();
      return;
    }
    footer(render(rows.map((row) => toned("strong", oneLine(`▸ ${row}`, (process.stdout.columns || 80) - 1)))));
    this.timer = setTimeout(() => this.draw(), REDRAW_MS);
  }
}
