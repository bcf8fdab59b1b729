import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { writeMessage } from "../../../../src/core/protocol/message/write-message.ts";
import { seeded } from "../../../support/sweep.ts";
import { awkwardData, awkwardText as text } from "../awkward-text.ts";
import { clean, readText } from "../reading.ts";

const names = fc.subarray(["bob", "no", "007", "민수", "and", "a-b"], { minLength: 1 });
const path = text.filter((name) => !/\.\.|\0/.test(name)).map((name) => `attachments/${name}`);
const some = (fields, requiredKeys = []) => fc.record(fields, { requiredKeys, noNullPrototype: true });
const envelope = some(
  {
    from: names.map(([name]) => name),
    to: names,
    subject: text,
    body: text,
    cc: names,
    attachments: fc.array(path, { maxLength: 2 }),
  },
  ["from", "to", "subject", "body"],
);
const task = {
  title: text.filter((title) => title.trim() !== ""),
  goal: text,
  notes: text,
  assignee: fc.constantFrom("", "bob"),
  due: fc.constantFrom("", "2026-06-09"),
  gates: fc.subarray(["check:test:unit", "review:bob", "approval"]),
  depends_on: fc.subarray(["T-001", "the api"]),
  result_schema: awkwardData.map((value) => ({ const: value })),
};
const is = (type) => fc.constant(type);
const particulars = fc.oneof(
  some({ type: is("message") }, ["type"]),
  some({ type: is("task-create"), ...task, tasks: fc.array(some(task, ["title"]), { minLength: 1, maxLength: 3 }) }, [
    "type",
  ]),
  some({ type: is("task-done"), ref: is("T-001"), concerns: text, result: awkwardData }, ["type", "ref"]),
  some({ type: is("turn-end"), checkpoint: text, read: fc.array(text, { maxLength: 2 }) }, ["type"]),
);

test("any message reads back equal, with either line end, from a header that is strict YAML", () => {
  const holds = fc.property(envelope, particulars, (common, own) => {
    const message = { ...common, ...own };
    const file = writeMessage(message);
    for (const saved of [file, file.replaceAll("\n", "\r\n")]) {
      expect(clean(readText(saved, "note.md"))).toEqual({ ...message, body: message.body.trim() });
    }
    const header = file.slice(4, file.indexOf("\n---\n") + 1);
    for (const version of ["1.1", "1.2"])
      expect(parse(header, { version })).toMatchObject({ ...own, subject: message.subject });
  });
  fc.assert(holds, seeded(1500, 11));
});

test("an ordinary message looks as a person would write it", () => {
  const message = {
    body: "See @bob.",
    mentions: ["bob"],
    ref: "T-002",
    subject: "Cart: done",
    type: "task-done",
    to: ["all"],
    from: "alice",
  };
  expect(writeMessage(message)).toBe(`---
from: alice
to: all
type: task-done
subject: "Cart: done"
ref: T-002
mentions: [bob]
---

See @bob.
`);
});
