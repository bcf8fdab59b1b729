import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MAX_MESSAGE_BYTES } from "../../../../src/core/protocol/limits.ts";
import { messageSchema } from "../../../../src/core/protocol/message/message.ts";
import { readMessage } from "../../../../src/core/protocol/message/read-message.ts";
import { describeWarning } from "../../../../src/core/protocol/message/warning.ts";
import { seeded } from "../../../support/sweep.ts";
import { clean, NAME, read, readText } from "../reading.ts";

const FILE =
  "---\nfrom: bob\nto: carol\ntype: task-create\nsubject: Cache\nnotes: |\n  One\n  Two\n---\n\nFirst\n\nSecond\n";

describe("text", () => {
  test.each([
    "Bug: cart: empty",
    "[UI] dark mode",
    "[WIP]",
    "{name} is unset",
    '"Save" does nothing',
    '"a" or "b"',
    "'tis done",
    "@carol see this",
    "Close #17",
    "#17",
    "a # b",
    "Off",
    "null",
    "2.50",
    "08:15",
    "old --- new",
    "*urgent*",
    "&more",
    "!important",
    "- dash",
    "> quote",
    "|",
    "100%",
    "`code`",
    "why?",
    "작업 등록: T-009",
    String.raw`C:\new\table`,
  ])("the subject %s is literal", (subject) => {
    expect(clean(read(`subject: ${subject}`)).subject).toBe(subject);
  });

  test.each([
    ['"Bug: cart" # why', "Bug: cart"],
    ["'it''s'", "it's"],
    [String.raw`"caf\xe9\n"`, "café\n"],
    [String.raw`"C:\Users\me"`, String.raw`C:\Users\me`],
    ["wraps\n  over: lines\n  #12 too", "wraps over: lines #12 too"],
    ["'one\n\n  two'", "one\ntwo"],
    [">-\n  one\n  two", "one two"],
    ["|\n  # Title\n\n    code\n  # End\n# a comment", "# Title\n\n  code\n# End\n"],
    ["\n  - one\n  - two", "- one\n- two"],
  ])("notes: %j", (written, notes) => {
    expect(clean(read(`type: task-create\nnotes: ${written}\nsubject: x`)).notes).toBe(notes);
  });
});

test.each([
  ["a byte-order mark", `\ufeff${FILE}`],
  ["CRLF", FILE.replaceAll("\n", "\r\n")],
  ["blank lines first", `\n \n${FILE}`],
  ["spaces after the rules", FILE.replaceAll("---", "--- ")],
  ["tabs", FILE.replaceAll("  ", "\t")],
  ["other spellings", FILE.replace("type: task-create", "Type : Task_Create").replace("to: carol", "TO:@Carol")],
  ["a key out of line", FILE.replace("type:", "  type:")],
  ["keys of other tools", FILE.replace("type:", "tags: [a, b]\nmeta:\n  status: x\ntype:")],
])("%s reads as a clean file", (_, text) => {
  expect(clean(readText(text))).toEqual(clean(readText(FILE)));
});

test.each([
  ["to: Bob, @carol", { to: ["bob", "carol"] }],
  ["to: @bob and @carol", { to: ["bob", "carol"] }],
  ["to: everyone", { to: ["all"] }],
  ["mentions: [@Bob, 'carol']", { mentions: ["bob", "carol"] }],
  ["cc:\n- bob # lead\n- carol", { cc: ["bob", "carol"] }],
  ["assignee: @Bob", { assignee: "bob" }],
  ["assignee: None", { assignee: "" }],
  ["assignee: null", { assignee: "" }],
  ["assignee: ''", { assignee: "" }],
  ["priority: HIGH # soon", { priority: "high" }],
  ["status: In Progress", { status: "in-progress" }],
  ["status: 완료", { status: "done" }],
  ["due: 9 June 2026", { due: "2026-06-09" }],
  ["depends-on: [t-2, #3, api]", { depends_on: ["T-002", "T-003", "api"] }],
  ["depends_on: T-2 T-3", { depends_on: ["T-002", "T-003"] }],
  ["gates: [Check: test, review:@Bob]", { gates: ["check:test", "review:bob"] }],
  ["result_schema:\n  type: object\n  maxProperties: 2", { result_schema: { type: "object", maxProperties: 2 } }],
  ["time: 2026-05-04T18:00:00+09:00", { time: "2026-05-04 09:00:00 UTC" }],
])("%j", (line, fields) => {
  expect(clean(read(`type: task-update\nref: #t-7\n${line}`))).toMatchObject({ ref: "T-007", ...fields });
});

test.each([
  ['{"n": 1}', { n: 1 }],
  ["{n: 1, ok: true}", { n: 1, ok: true }],
  ["\n  - 1\n  - two", [1, "two"]],
  ["12", 12],
  ["Fixed: 12 tests", "Fixed: 12 tests"],
])("result: %j", (written, result) => {
  expect(clean(read(`type: task-done\nref: 1\nresult: ${written}`)).result).toEqual(result);
});

test("the file's name gives what the header leaves out", () => {
  const time = "2026-05-04 09:30:00 UTC";
  expect(clean(read("subject: Hi"))).toEqual({
    type: "message",
    from: "alice",
    to: ["all"],
    time,
    subject: "Hi",
    body: "",
  });
});

test.each([
  ["due: 05/06/2026", "could be 2026-05-06 or 2026-06-05"],
  ["due: 2026-04-31", "is not a day"],
  ["priority: hihg", 'Did you mean "high"?'],
  ["asignee: bob", 'Did you mean "assignee"?'],
  ["status: done", "no effect in a task-create"],
])("%s is left out with a warning", (line, warning) => {
  const reading = read(`type: task-create\nsubject: x\n${line}`);
  expect(reading.message).toEqual(clean(read("type: task-create\nsubject: x")));
  expect(reading.warnings.map(describeWarning)).toEqual([expect.stringContaining(warning)]);
});

test.each(
  [
    ["type: task-craete", 'Did you mean "task-create"?'],
    ["Please fix the login", 'line 2: "Please fix the login" is not of the form'],
    ["Dear all: please fix the login", "no field of a message"],
    ["type: task-claim", "needs a ref"],
    ["type: task-review\nref: 1", "verdict"],
    ["type: task-update\nref: 1\nstatus: nearly", "Use one of: pending"],
    ["type: task-create\ngates: tests", "is not a gate"],
    ["type: task-create\nassignee: bob, carol", "one assignee"],
    ["type: task-create\noutputs: ../a", "outside"],
    ["to: bob\nTo: carol", "given twice"],
    ["attachments: [/etc/hosts]", "outside"],
    [String.raw`attachments: attachments\..\..\x`, "outside"],
    ["attachments: C:/x", "outside"],
    [`type: task-done\nref: 1\nresult: ${"[".repeat(5000)}${"]".repeat(5000)}`, "levels deep"],
    [`type: task-done\nref: 1\nresult:\n  ${"- ".repeat(5000)}x`, "levels deep"],
    ["subject: x\na: &a [x, x]\nb: &b [*a, *a]\nc: [*b, *b]", "holds aliases"],
    ["type: task-done\nref: 1\nresult: {a: &r [*r]}", "levels deep"],
    [`subject: ${"x".repeat(MAX_MESSAGE_BYTES)}`, "larger than 1 MiB"],
  ].map(([header, reason]) => [reason, header]),
)("refusal %#: %s", (reason, header) => {
  expect(read(header)).toMatchObject({ kind: "fault", from: "alice", reason: expect.stringContaining(reason) });
});

test("a sender is needed, and must be a name", () => {
  expect(readText("---\nsubject: x\n---\n", "note.md")).toEqual({
    kind: "fault",
    reason: expect.stringContaining("no sender"),
  });
  expect(read("from: ../bob")).toEqual({ kind: "fault", reason: expect.stringContaining("not a name") });
});

test("bytes that are not UTF-8 are refused for good", () => {
  for (const bytes of [Buffer.from(FILE, "utf16le"), Buffer.from(`${FILE}é!`, "latin1"), Buffer.from([0x89, 0x50])]) {
    expect(readMessage(bytes, { name: NAME })).toEqual({
      kind: "fault",
      unreadable: true,
      from: "alice",
      reason: expect.stringContaining("UTF-8"),
    });
  }
});

test("a file cut anywhere in its header is partial", () => {
  const bytes = Buffer.from("---\nsubject: 안녕\n---");
  for (let end = 0; end < bytes.length; end++) {
    expect(readMessage(bytes.subarray(0, end), { name: NAME })).toMatchObject({ kind: "fault", partial: true });
  }
});

test("any header gives a valid message or a reason that is safe to print", () => {
  const key = fc.constantFrom(
    ..."to cc ref status due gates tasks title result result_schema assignee << x".split(" "),
  );
  const piece = fc.constantFrom(..."a|1| |\n|\n  |\n  - |: |[|]|{|}|,|\"|'|#|>|&a |*a|title: |\\|\x1b[2J".split("|"));
  const line = fc.tuple(key, fc.array(piece, { maxLength: 8 })).map(([name, parts]) => `${name}: ${parts.join("")}`);
  const type = fc.constantFrom("message", "task-create", "task-update\nref: 1", "task-done\nref: 1");
  const holds = fc.property(type, fc.array(line, { maxLength: 3 }), line, (kind, lines, body) => {
    const reading = read(`type: ${kind}\n${lines.join("\n")}`, body);
    if (reading.kind === "message") expect(messageSchema.parse(reading.message)).toEqual(reading.message);
    for (const text of reading.warnings?.map(describeWarning) ?? [reading.reason])
      expect(text).toMatch(/^[^\p{Cc}]+[.?]$/u);
  });
  fc.assert(holds, seeded(3000, 3));
});
