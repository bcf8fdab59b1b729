import { expect } from "vitest";
import { readMessage } from "../../../src/core/protocol/message/read-message.ts";

export const NAME = "2026-05-04_093000_alice.md";

export const readText = (text, name = NAME) => readMessage(new TextEncoder().encode(text), { name });
export const read = (header, body = "") => readText(`---\n${header}\n---\n\n${body}\n`);

/** The message, which must have been read without a warning. */
export function clean(reading) {
  expect(reading).toMatchObject({ kind: "message", warnings: [] });
  return reading.message;
}
