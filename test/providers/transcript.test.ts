import { appendFileSync, statSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { NO_SPEND } from "../../src/core/protocol/outcome.ts";
import {
  appendTranscript,
  MAX_TRANSCRIPT_BYTES,
  readTranscript,
  recoverFromTranscript,
} from "../../src/providers/output/transcript.ts";
import { scratch } from "../support/scratch.ts";

const SPENT = { kind: "spend", spend: { ...NO_SPEND, tokens: 7 } };

test("a full transcript says so, stops growing, and still records the spend", () => {
  const path = scratch().at("turn.jsonl");
  for (let n = 0; n < 20; n++) appendTranscript(path, [{ kind: "text", text: "x".repeat(2 ** 20) }], String);
  appendTranscript(path, [SPENT], String);
  expect(statSync(path).size).toBeLessThan(MAX_TRANSCRIPT_BYTES + 2 ** 20);
  expect(readTranscript(path).slice(-2)).toEqual([{ kind: "text", text: expect.stringContaining("16 MB") }, SPENT]);
});

test("a 600 MB transcript of release 0.1.0 gives its spend", () => {
  const path = scratch({ "turn.jsonl": "" }).at("turn.jsonl");
  truncateSync(path, 600e6);
  appendFileSync(path, `\n${JSON.stringify(SPENT)}\n`);
  expect(recoverFromTranscript(path).spend.tokens).toBe(7);
});
