import { execFileSync } from "node:child_process";
import { createInterface, type Interface } from "node:readline/promises";
import { respond } from "../../api/messages/verbs.ts";
import { reportIn } from "../../api/queries/actions.ts";
import { keyOf, type Need } from "../../api/queries/needs.ts";
import { toned } from "../../api/text/lines.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { sendControl } from "../../store/lock/control.ts";
import type { Workspace } from "../../store/workspace.ts";
import { showNeeds } from "../show/needs.ts";
import type { Display } from "./display.ts";

const DECISION = "yes, or no and why";
const WANTED: Partial<Record<Need["kind"], string>> = {
  question: "your answer",
  blocked: "what to do differently",
  proposal: DECISION,
  approval: DECISION,
};

/** Puts a run's questions to the user at its terminal, one at a time, while the other agents go on. */
export class Questions {
  private open?: { key: string; terminal?: Interface };
  /** Left for later. One that goes away and comes back is asked again. */
  private passed = new Set<string>();
  private listens = true;

  constructor(
    private readonly workspace: Workspace,
    private readonly display: Display,
  ) {}

  /** True while a question is open. */
  ask(needs: Need[]): boolean {
    const keys = new Set(needs.map(keyOf));
    this.passed = new Set([...this.passed].filter((key) => keys.has(key)));
    if (this.open?.terminal && !keys.has(this.open.key)) this.withdraw();
    const need = needs.find((need) => WANTED[need.kind] && !this.passed.has(keyOf(need)));
    if (need && !this.open && this.listens && inForeground()) this.put(need);
    return this.open !== undefined;
  }

  /** Takes the open question off the terminal. The next `ask` puts it again. */
  withdraw(): void {
    const terminal = this.open?.terminal;
    if (!terminal) return;
    this.open = undefined;
    this.display.keepBelow(undefined);
    terminal.close();
  }

  private put(need: Need): void {
    const prompt = `${need.ref}: ${WANTED[need.kind]} (Enter: later) > `;
    const terminal = createInterface({ input: process.stdin, output: process.stdout, prompt });
    this.open = { key: keyOf(need), terminal };
    this.display.keepBelow(terminal, showNeeds([need]));
    // The lines of a paste arrive together, and are one answer.
    const lines: string[] = [];
    terminal.on("line", (line) => lines.push(line) === 1 && setImmediate(() => this.take(need, terminal, lines)));
    terminal.on("SIGINT", () => process.kill(process.pid, "SIGINT"));
    terminal.on("close", () => {
      // Otherwise the question was withdrawn, and the input has not ended.
      if (this.open?.terminal !== terminal) return;
      this.listens = false;
      void this.take(need, terminal, []);
    });
  }

  private async take(need: Need, terminal: Interface, lines: string[]): Promise<void> {
    if (this.open?.terminal !== terminal) return;
    const text = [...lines, terminal.line].join("\n").trim();
    this.withdraw();
    this.open = { key: keyOf(need) };
    try {
      if (text) await this.answer(need, text);
      else this.passed.add(keyOf(need));
    } catch (error) {
      this.display.say([toned("bad", error instanceof Failure ? error.message : String(error))]);
    }
    this.open = undefined;
    sendControl(this.workspace, { kind: "refresh" });
  }

  private async answer(need: Need, text: string): Promise<unknown> {
    const { kind, ref } = need;
    if (WANTED[kind] !== DECISION) return respond(this.workspace, "answer", ref, text);
    const [, yes, no, words] = /^(?:(yes|y|approve)|(no|n|reject))(?:[\s,.:;!]+|$)(.*)$/is.exec(text) ?? [];
    if (yes || (no && words)) return respond(this.workspace, yes ? "approve" : "reject", ref, words, reportIn(need));
    throw new Failure('Type "yes", or "no" with the reason, as in: no, it needs a test');
  }
}

/** A background job that reads the terminal is suspended, which would stop the whole run. */
function inForeground(): boolean {
  try {
    return execFileSync("ps", ["-o", "stat=", "-p", String(process.pid)], { encoding: "utf8" }).includes("+");
  } catch {
    return true;
  }
}
