import { appendFileSync, existsSync, mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { addSpend, NO_SPEND, type Outcome, type Spend } from "../../core/protocol/outcome.ts";
import { firstFew } from "../../core/protocol/text/first-few.ts";
import { plainText } from "../../core/protocol/text/plain-text.ts";
import { readFrom } from "../../system/files/files.ts";
import type { Session } from "../launch.ts";
import { callLine } from "./call-line.ts";
import { parseJson } from "./json.ts";

/** One line of a transcript. Each process of a turn starts with a `prompt`; `spend` is that process's total so far. */
export type TranscriptEntry =
  | { kind: "prompt"; text: string }
  | { kind: "text"; text: string }
  | { kind: "tool-call"; tool: string; input: unknown }
  | { kind: "tool-result"; text: string; failed: boolean }
  | { kind: "spend"; spend: Spend }
  | { kind: "session"; session: Session }
  | { kind: "outcome"; outcome: Outcome };

const RESULT_LINES = 12;

/** Past this size a transcript keeps only what recovery needs: spend, sessions and outcomes. */
export const MAX_TRANSCRIPT_BYTES = 16 * 2 ** 20;
const CUT: TranscriptEntry = {
  kind: "text",
  text: `[The transcript has reached ${MAX_TRANSCRIPT_BYTES / 2 ** 20} MB. Further output is not kept.]`,
};

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

export function appendTranscript(path: string, all: TranscriptEntry[], mask: (text: string) => string): void {
  const size = sizeOf(path);
  const isFull = size >= MAX_TRANSCRIPT_BYTES;
  const entries = isFull ? all.filter(({ kind }) => !["text", "tool-call", "tool-result"].includes(kind)) : all;
  if (entries.length === 0) return;
  const masked = (_key: string, value: unknown) => (typeof value === "string" ? mask(value) : value);
  const text = entries.map((entry) => `${JSON.stringify(entry, masked)}\n`).join("");
  // The blank line keeps a new process's first entry apart from a line that a crash cut short.
  const opens = entries[0]?.kind === "prompt";
  if (size === 0) mkdirSync(dirname(path), { recursive: true });
  const fills = !isFull && size + Buffer.byteLength(text) >= MAX_TRANSCRIPT_BYTES;
  appendFileSync(path, `${opens && size > 0 ? "\n" : ""}${text}${fills ? `${JSON.stringify(CUT)}\n` : ""}`, {
    mode: 0o600,
  });
}

/** Empty if there is no such file. A line that a crash cut short is left out. */
export function readTranscript(path: string): TranscriptEntry[] {
  if (!existsSync(path)) return [];
  // Release 0.1.0 had no size limit. For such a huge file, read only the start and the end.
  const isHuge = sizeOf(path) > 4 * MAX_TRANSCRIPT_BYTES;
  const parts = isHuge
    ? [readFrom(path, 0, MAX_TRANSCRIPT_BYTES), JSON.stringify(CUT), readFrom(path, -(2 ** 20))]
    : [readFrom(path, 0)];
  return parts
    .join("\n")
    .split("\n")
    .flatMap((line) => parseJson<TranscriptEntry>(line) ?? []);
}

/** Safe to print. Entries render one by one, so a follower can pass only the new ones. */
export function renderTranscript(entries: TranscriptEntry[]): string {
  return plainText(entries.flatMap(renderEntry).join("\n"));
}

/** Recovers a turn's session and total spend from its transcript, after rounds was killed mid-turn. */
export function recoverFromTranscript(path: string): { spend: Spend; session?: Session } {
  let earlier = NO_SPEND;
  let current = NO_SPEND;
  let session: Session | undefined;
  for (const entry of readTranscript(path)) {
    if (entry.kind === "prompt") [earlier, current] = [addSpend(earlier, current), NO_SPEND];
    if (entry.kind === "spend") current = entry.spend;
    if (entry.kind === "session") session = entry.session;
    if (entry.kind === "outcome" && entry.outcome.kind === "lost-session") session = undefined;
  }
  return { spend: addSpend(earlier, current), session };
}

function renderEntry(entry: TranscriptEntry): string[] {
  switch (entry.kind) {
    case "prompt":
      return [...linesOf(entry.text).map((line) => `> ${line}`.trimEnd()), ""];
    case "text":
      return [entry.text];
    case "tool-call":
      return [`* ${callLine(entry.tool, entry.input)}`];
    case "tool-result": {
      const lines = linesOf(entry.failed ? `failed: ${entry.text}` : entry.text);
      return firstFew(lines, RESULT_LINES, String, (count) => `… ${count} more lines`).map((line) => `    ${line}`);
    }
    case "outcome":
      return [`[${entry.outcome.kind}${"detail" in entry.outcome ? `: ${entry.outcome.detail}` : ""}]`];
    case "spend":
    case "session":
      return [];
  }
}

const linesOf = (text: string) => text.trimEnd().split("\n");
