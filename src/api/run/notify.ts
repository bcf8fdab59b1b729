import { basename } from "node:path";
import { counted, formatSpend } from "../../core/protocol/text/amounts.ts";
import { firstFew } from "../../core/protocol/text/first-few.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import type { Ending } from "../../engine/engine.ts";
import { runShell } from "../../system/process/supervise.ts";
import { redact } from "../../system/secrets/redact.ts";
import type { Context } from "../../turns/context.ts";
import type { RunEvent } from "../../turns/run-event.ts";
import { keyOf, type Need } from "../queries/needs.ts";
import type { ReportHead } from "../report/report.ts";
import { describeWhere, headline, warningLines } from "../report/wording.ts";
import { describeEnd, endOf } from "./last-run.ts";
import { reportsOn, type Summary } from "./summary.ts";

const TIMEOUT_MS = 30_000;
const NEEDS_NAMED = 5;
const GOALS_NAMED = 3;

type Occasion = "needs-you" | "finished" | "stopped" | "failed";

const OCCASIONS: Record<Ending["kind"], Occasion | undefined> = {
  finished: "finished",
  "as-asked": "finished",
  waiting: undefined,
  limit: "stopped",
  interrupted: undefined,
  failed: "failed",
};

/** Runs the config's `notify`: once for each thing that needs the user, and when the work is over. */
export class Notifier {
  private told = new Set<string>();
  private worked = false;
  private queue = Promise.resolve();

  constructor(private readonly context: Context) {}

  hear(event: RunEvent): void {
    if (event.kind === "committed") this.worked ||= event.commit.events.some(({ kind }) => kind === "turn-started");
    if (event.kind !== "waiting" || event.for !== "message" || !this.worked) return;
    this.worked = false;
    if (!this.context.settings.config.notify) return;
    const goal = this.context.state.latestGoal;
    const heads = reportsOn(this.context, goal ? [goal] : []).then(briefly, () => []);
    this.send(
      "finished",
      heads.then((lines) => ["All work is done. The run waits for more.", ...lines].join("\n")),
    );
  }

  needs(all: Need[]): void {
    const needs = all.filter(({ kind }) => kind !== "mail" && kind !== "denied" && kind !== "stopped");
    const news = needs.filter((need) => !this.told.has(keyOf(need)));
    this.told = new Set(needs.map(keyOf));
    const lines = firstFew(news, NEEDS_NAMED, ({ text }) => oneLine(text, 300));
    if (news.length > 0) this.send("needs-you", lines.join("\n"));
  }

  /** Returns when every notification has gone out. */
  ended(ending: Ending, { done, open, spend, subscription, reports }: Summary): Promise<void> {
    const occasion = OCCASIONS[ending.kind];
    const how = describeEnd(endOf(ending));
    const counts = `${counted(done.length, "task")} done, ${open} open, ${formatSpend(spend, subscription)}.`;
    const text = [`The run ${how}`, counts, ...briefly(reports)].join("\n");
    if (occasion && (this.worked || occasion !== "finished")) this.send(occasion, text);
    return this.queue;
  }

  send(occasion: Occasion, text: string | Promise<string>): void {
    const { settings, workspace } = this.context;
    const line = settings.config.notify;
    if (!line) return;
    this.queue = this.queue.then(async () => {
      // Agents wrote parts of it, so redact it. The project's name in front keeps it from being parsed as an option.
      const message = redact(`${basename(workspace.project)}: ${await text}`);
      const env = { ROUNDS_EVENT: occasion, ROUNDS_MESSAGE: message, ROUNDS_WORKSPACE: workspace.root };
      const options = { cwd: workspace.project, env, input: `${message}\n`, timeoutMs: TIMEOUT_MS };
      const { kind, output } = await runShell(line, options);
      if (kind !== "passed")
        this.context.note(`The notify command ${kind === "failed" ? "failed" : "timed out"}. ${oneLine(output, 300)}`);
    });
  }
}

/** The head of each report, short enough for a phone. */
const briefly = (heads: ReportHead[]): string[] =>
  firstFew(heads, GOALS_NAMED, (head) => [
    headline(head),
    ...firstFew(warningLines(head), 2, (line) => oneLine(line, 200)),
    ...(head.where.kind === "pull-request" ? [describeWhere(head.where, true) ?? ""] : []),
    ...head.next.slice(0, 1).map(({ command }) => `Next: ${command}`),
  ]).flat();
