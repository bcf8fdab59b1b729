import { type Denial, NO_SPEND, type Outcome, type Spend } from "../../core/protocol/outcome.ts";
import { ABILITIES } from "../../core/protocol/settings/abilities.ts";
import { mergeReports, type SubscriptionReport } from "../../core/protocol/subscription.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { redactor } from "../../system/secrets/redact.ts";
import type { Launch, Session } from "../launch.ts";
import type { ProviderEvent } from "../provider.ts";
import { callLine } from "./call-line.ts";
import { appendTranscript, type TranscriptEntry } from "./transcript.ts";

const ENTRY_LIMIT = 20_000;
const LINE_LIMIT = 160;

/** The activity until the model first answers. */
export const STARTING = "starting";

/** Accumulates the events of one process, and writes them to the transcript as they arrive. */
export class Tally {
  spend: Spend;
  activity = STARTING;
  lastWords = "";
  denied: Denial[] = [];
  model?: string;
  subscription?: SubscriptionReport;
  outcome?: Outcome;
  /** The process is to be ended now. */
  fatal = false;
  /** The process has nothing left to do but exit. */
  closing = false;
  /** The process has its outcome, and asks nothing more of rounds. */
  done = false;
  /** Whether the CLI got as far as any event. */
  started = false;
  #session?: Omit<Session, "bytes">;
  #bytes: number;

  #masker?: (text: string) => string;

  constructor(
    private readonly launch: Launch,
    private readonly transcript: string,
  ) {
    this.spend = { ...NO_SPEND, turns: 1, unpriced: ABILITIES[launch.role.provider].reportsDollars ? 0 : 1 };
    this.#bytes = (launch.resume?.bytes ?? 0) + Buffer.byteLength(launch.prompt);
    const prompt = { kind: "prompt", text: launch.prompt } as const;
    this.#write([prompt, { kind: "spend", spend: this.spend }], redactor());
  }

  /** Made at first use, when the launch's references to secrets have been resolved. */
  readonly mask = (text: string): string => {
    this.#masker ??= redactor();
    return this.#masker(text);
  };

  get session(): Session | undefined {
    return this.#session && { ...this.#session, bytes: this.#bytes };
  }

  add(events: ProviderEvent[]): void {
    this.started = true;
    this.#write(events.flatMap((event) => this.#apply(event)));
  }

  close(outcome: Outcome): void {
    this.#write([...this.#sessionEntries(), { kind: "outcome", outcome }]);
  }

  #write(entries: TranscriptEntry[], mask = this.mask): void {
    const kept = this.launch.isPrimer ? entries.filter(({ kind }) => kind === "spend") : entries;
    appendTranscript(this.transcript, kept, mask);
  }

  /** Returns what the transcript keeps of the event. */
  #apply(event: ProviderEvent): TranscriptEntry[] {
    switch (event.kind) {
      case "text":
        this.lastWords = this.#keep(event.text);
        this.activity = oneLine(this.lastWords, LINE_LIMIT);
        return [{ ...event, text: this.lastWords }];
      case "tool-call":
        this.#bytes += Buffer.byteLength(JSON.stringify(event));
        this.activity = oneLine(this.mask(callLine(event.tool, event.input, this.launch.cwd)), LINE_LIMIT);
        return [event];
      case "tool-result":
        return [{ ...event, text: this.#keep(event.text) }];
      case "spend":
        this.spend = event.spend;
        return [event, ...this.#sessionEntries()];
      case "session": {
        const { kind: _, ...session } = event;
        this.#session = { ...this.#session, ...session };
        return this.#sessionEntries();
      }
      case "compacted":
        this.#bytes = 0;
        return [];
      case "denied": {
        const { call, rule, edit } = event.denial;
        const denial = { call: oneLine(this.mask(call), LINE_LIMIT), rule: rule && this.mask(rule), edit };
        if (!this.denied.some((known) => known.call === denial.call)) this.denied.push(denial);
        return [];
      }
      case "model":
        this.model = oneLine(event.model, LINE_LIMIT);
        return [];
      case "subscription":
        this.subscription = mergeReports(this.subscription, event.report);
        return [];
      case "closing":
        this.closing = true;
        return [];
      case "continued":
        if (!this.fatal) this.outcome = undefined;
        this.closing = false;
        return [];
      case "last-words":
        this.lastWords = event.text;
        return [];
      case "fatal":
      case "outcome":
        this.fatal ||= event.kind === "fatal";
        this.done = event.kind === "outcome" && !event.waits;
        this.closing ||= this.done;
        this.outcome ??= event.outcome;
        return [];
    }
  }

  #sessionEntries(): TranscriptEntry[] {
    const { session } = this;
    return session ? [{ kind: "session", session }] : [];
  }

  #keep(text: string): string {
    this.#bytes += Buffer.byteLength(text);
    const masked = this.mask(text);
    return masked.length > ENTRY_LIMIT ? `${masked.slice(0, ENTRY_LIMIT)}…` : masked;
  }
}
