import { expect, test } from "vitest";
import { MAX_MESSAGE_BYTES } from "../../../../src/core/protocol/limits.ts";
import { readFields } from "../../../../src/core/protocol/message/read-fields.ts";
import { clean } from "../reading.ts";

const create = { from: "@Alice", type: "task_create", subject: "Shop" };

test.each([
  [{ to: "Bob, @carol" }, { to: ["bob", "carol"] }],
  [{ "Depends-On": [1, "t-2"] }, { depends_on: ["T-001", "T-002"] }],
  [{ gates: '["Check: test"]' }, { gates: ["check:test"] }],
  [{ inputs: "my file.txt, b.txt" }, { inputs: ["my file.txt", "b.txt"] }],
  [
    { assignee: null, due: "none" },
    { assignee: "", due: "" },
  ],
  [
    { notes: '"kept" # as is', phase: 2 },
    { notes: '"kept" # as is', phase: "2" },
  ],
  [{ acceptance: ["fast", "right"] }, { acceptance: "- fast\n- right" }],
  [{ result_schema: '{"type": "string"}' }, { result_schema: { type: "string" } }],
  [{ tasks: ["A", { title: "B", type: "BUG" }] }, { tasks: [{ title: "A" }, { title: "B", task_type: "bug" }] }],
  [{ tasks: '[{"title": "A", "depends_on": ["b", "c"]}]' }, { tasks: [{ title: "A", depends_on: ["b", "c"] }] }],
  [{ body: "Why\r\ntasks:\r\n- A\r\n" }, { body: "Why", tasks: [{ title: "A" }] }],
  [{ ref: "", verdict: null, notes: null, tasks: [], cc: undefined }, {}],
])("%j", (given, fields) => {
  const base = { from: "alice", type: "task-create", subject: "Shop", to: ["all"], body: "" };
  expect(clean(readFields({ ...create, ...given }))).toEqual({ ...base, ...fields });
});

test.each([
  ['{"a": [1]}', { a: [1] }],
  ["all good", "all good"],
  [false, false],
  [null, null],
])("the result %j", (given, result) => {
  expect(clean(readFields({ from: "bob", type: "task-done", ref: 4, result: given })).result).toEqual(result);
});

test.each([
  ['Did you mean "priority"?', { prority: "high" }],
  ['"colour" is not a field', { colour: "red" }],
  ["must be a JSON object", { result_schema: "{oops" }],
  ["subject: it must be text", { subject: { a: 1 } }],
  ["no sender", { from: undefined }],
  ["larger than 1 MiB", { body: "é".repeat(MAX_MESSAGE_BYTES / 2) }],
])("refuses with %s", (reason, given) => {
  expect(readFields({ ...create, ...given })).toMatchObject({ kind: "fault", reason: expect.stringContaining(reason) });
});
