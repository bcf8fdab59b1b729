import { clearScreenDown, cursorTo, moveCursor } from "node:readline";
import type { Interface } from "node:readline/promises";
import type { Live } from "../../api/run/live.ts";
import { termsText } from "../../api/text/limits.ts";
import { type Lines, toned } from "../../api/text/lines.ts";
import { LogFormatter } from "../../api/text/log-formatter.ts";
import type { State } from "../../core/board/state.ts";
import { formatTime } from "../../core/protocol/message/file-name.ts";
import type { RunEvent } from "../../turns/run-event.ts";
import { print, render } from "../terminal.ts";
import { Footer } from "./footer.ts";

const REDRAW_MS = 250;

/** Prints a run's log. On a terminal, the live turns or an open question stay below it. */
export class Display {
  private readonly formatter = new LogFormatter();
  private readonly footer = new Footer();
  private timer?: NodeJS.Timeout;
  private state?: State;
  private live?: Live;
  private question?: Interface;
  /** What the open question is about. */
  private asked: Lines = [];
  private paused = false;
  /** Suppresses the repeated line from a run that wakes and finds nothing to do. */
  private lastSaid = "";

  hear(event: RunEvent, live: Live): void {
    this.live = live;
    this.formatter.subscription = !!live.subscription;
    if (event.kind === "committed") this.state = event.after;
    const lines = this.linesFor(event);
    const said = render(lines);
    if (said && (said !== this.lastSaid || event.kind === "committed")) {
      this.lastSaid = said;
      this.say(lines);
    } else if (!this.timer) this.draw();
  }

  say(lines: Lines): void {
    this.clear();
    print(lines);
    this.promptAgain();
    this.draw();
  }

  /** Keeps a question, with what has been typed so far, below the log. */
  keepBelow(question: Interface | undefined, asked: Lines = []): void {
    this.clear();
    print(asked);
    this.asked = asked;
    this.lastSaid = render(asked);
    this.question = question;
    question?.prompt();
    this.draw();
  }

  /** Clears the live display, so that a question can use the terminal. */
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
    this.footer.clear();
    this.draw();
  }

  private linesFor(event: RunEvent): Lines {
    switch (event.kind) {
      case "committed":
        return this.formatter.format(event.commit, event.after);
      case "terms":
        return [toned("faint", `  ${termsText(event)}`)];
      case "waiting":
        if (event.for === "github") return ["Waiting for GitHub."];
        if (event.for === "message") return ["Nothing to do. Sleeping until a message arrives."];
        // A long log may have scrolled the question off the screen.
        if (event.for === "user") return this.question ? this.asked : ["Waiting for you. See: rounds status"];
        return [`Sleeping until ${formatTime(event.until ?? 0)}. To try sooner, stop and use: rounds run --retry-now`];
      case "note":
        return [toned("notable", `  ${event.text}`)];
      case "preflight":
        if (event.stage === "late") return [toned("faint", "  That takes a while, and goes on beside the first turn.")];
        if (event.stage !== "began") return [];
        return [toned("faint", `  Trying ${event.checks.join(", ") || "setup"} on the untouched code first.`)];
      case "progress":
      case "bot-busy":
      case "held":
        return [];
    }
  }

  private clear(): void {
    this.footer.clear();
    if (!this.question) return;
    moveCursor(process.stdout, 0, -this.question.getCursorPos().rows);
    cursorTo(process.stdout, 0);
    clearScreenDown(process.stdout);
  }

  private promptAgain(): void {
    if (!this.question) return;
    // Readline moves the cursor up over the rows that it last drew, so make room for them.
    process.stdout.write("\n".repeat(this.question.getCursorPos().rows));
    this.question.prompt(true);
  }

  private draw(): void {
    const { state, live } = this;
    clearTimeout(this.timer);
    const drawn = state && live && !this.paused && !this.question && this.footer.draw(state, live);
    this.timer = drawn ? setTimeout(() => this.draw(), REDRAW_MS) : undefined;
  }
}
