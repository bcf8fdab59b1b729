// Messages of every type that often name each other's tasks, with some nonsense among them.
import fc from "fast-check";
import { MEMORY_TOPICS } from "../../../src/core/protocol/message/message.ts";
import { PRIORITIES, STATUSES, taskId } from "../../../src/core/protocol/task.ts";

const member = (name, more) => ({
  name,
  folder: name,
  description: "",
  provider: "command",
  status: "active",
  ...more,
});

export const TEAM = {
  members: [
    member("lead"),
    member("alice", { reports_to: "lead" }),
    member("bob", { reports_to: "lead" }),
    member("carol", { status: "benched" }),
    member("dave", { status: "retired" }),
  ],
  checks: ["test"],
  gates: [],
  attempts: 2,
};

const ODD = ["", "__proto__", "constructor", "#0", "T-000", "T-99999999999999", "../..", "bot", "all", "alice-t1"];
const odd = fc.oneof(fc.constantFrom(...ODD), fc.string({ unit: "binary", maxLength: 8 }));
const mostly = (...values) =>
  fc.oneof({ weight: 20, arbitrary: fc.constantFrom(...values) }, { weight: 1, arbitrary: odd });
const sometimes = (arbitrary) => fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
const few = (item) => fc.array(item, { maxLength: 2 });

const agent = mostly("alice", "alice", "alice", "bob", "bob", "lead", "lead", "carol", "dave");
const key = mostly("a", "b", "c");
const ref = mostly(...[1, 1, 1, 2, 2, 3, 3, 4, 5].map(taskId), "a", "b").filter(Boolean);
const gate = mostly("check:test", "review:bob", "review:bob", "review:lead", "approval", "check:gone");
const text = fc.oneof(fc.constant("Text"), fc.string({ unit: "binary", maxLength: 12 }));
const data = fc.dictionary(
  mostly("type", "required", "properties", "$ref", "agents"),
  fc.oneof(mostly("object"), fc.jsonValue({ maxDepth: 2 })),
  { maxKeys: 2, noNullPrototype: true },
);

const fields = {
  title: sometimes(text),
  priority: sometimes(fc.constantFrom(...PRIORITIES)),
  assignee: sometimes(agent),
  notes: sometimes(text),
  depends_on: sometimes(few(ref)),
  parent: sometimes(ref),
  gates: sometimes(few(gate)),
  result_schema: sometimes(sometimes(data)),
};
const record = (shape) => fc.record(shape, { noNullPrototype: true });
const of = (type, own = {}) =>
  record({
    type: fc.constant(type),
    from: fc.oneof(fc.constant("user"), agent),
    to: fc.oneof({ weight: 4, arbitrary: fc.constant(["all"]) }, { weight: 1, arbitrary: fc.tuple(agent) }),
    subject: text,
    body: text,
    ...own,
  });

/** A message, and whether `rounds` signed it. */
export const anyMessage = record({
  signed: fc.constantFrom(true, true, true, true, false),
  message: fc
    .oneof(
      of("message", { mentions: sometimes(few(agent)) }),
      of("task-create", { ...fields, key: sometimes(key) }),
      of("task-create", { assignee: agent, gates: sometimes(few(gate)) }),
      of("task-create", { tasks: fc.array(record({ ...fields, title: text, key }), { maxLength: 4 }) }),
      of("task-claim", { ref }),
      of("task-update", { ref, ...fields, waive: sometimes(few(gate)) }),
      of("task-update", { ref, assignee: sometimes(agent), status: fc.constantFrom(...STATUSES) }),
      of("task-done", { ref, concerns: sometimes(text), result: sometimes(fc.jsonValue({ maxDepth: 2 })) }),
      of("task-review", { ref, verdict: fc.constantFrom("approve", "changes") }),
      of("turn-end", { checkpoint: sometimes(text), read: sometimes(few(odd)) }),
      of("request", { ref: sometimes(ref), proposal: sometimes(data) }),
      of("answer", {
        ref: fc.oneof(ref, mostly("R-001", "R-002")),
        verdict: fc.constantFrom("approve", "reject", "revise", undefined),
      }),
      of("memory", { topic: sometimes(fc.constantFrom(...MEMORY_TOPICS)) }),
    )
    .map((message) => JSON.parse(JSON.stringify(message))),
});

/** A list of folds, each a list of files as the workspace would find them. */
export const anyFolds = fc
  .array(fc.array(anyMessage, { minLength: 1, maxLength: 8 }), { minLength: 1, maxLength: 15, size: "max" })
  .map((folds) => {
    let at = Date.UTC(2026, 0, 1);
    return folds.map((messages) =>
      messages.map(({ message, signed }) => {
        at++;
        const reading = { kind: "message", message, warnings: [] };
        return { file: `general/${at}.md`, room: "general", at, modifiedAt: at, hash: "", signed, reading };
      }),
    );
  });
