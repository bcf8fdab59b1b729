import { expect, test } from "vitest";
import { MAX_BATCH_TASKS } from "../../../../src/core/protocol/limits.ts";
import { describeWarning } from "../../../../src/core/protocol/message/warning.ts";
import { clean, read } from "../reading.ts";

const HEADER = "type: task-create\nsubject: Shop";
const batch = (body) => read(HEADER, body);
const TASKS = [{ title: "Bug: cart #4", assignee: "bob" }, { title: "Pay" }];
const LIST = "tasks:\n  - title: Bug: cart #4\n    assignee: @Bob\n  - title: Pay";
const FLUSH = LIST.replaceAll("\n  ", "\n");

test.each([
  [LIST, ""],
  [FLUSH, ""],
  [LIST.replace("tasks", "Tasks"), ""],
  [LIST.replace("    assignee", "\tassignee").replaceAll("\n  ", "\n\t").replace("\tassignee", "\t\tassignee"), ""],
  [LIST.replace("    assignee", "      assignee"), ""],
  [LIST.replaceAll("title: ", ""), ""],
  [LIST.replace("- title: Pay", "# later\n\n  - Pay"), ""],
  ['tasks: [{title: "Bug: cart #4", assignee: bob}, Pay]', ""],
  ['tasks:\n  - {title: "Bug: cart #4", assignee: bob}\n  -\n    title: Pay', ""],
  [`Plan:\n\n${LIST}\nThanks`, "Plan:\n\nThanks"],
  [`${LIST}\n- mind the tax`, "- mind the tax"],
  [`${FLUSH}\n\n- mind the tax\n- Note: euros`, "- mind the tax\n- Note: euros"],
  [`${FLUSH}\n---\nThanks`, "---\nThanks"],
  [`${FLUSH}\n- - -\nThanks`, "- - -\nThanks"],
  [`${LIST}\n\nRisks:\n  - tax`, "Risks:\n  - tax"],
  [LIST.replace("  - title: Pay", "Then:\n  - title: Pay"), "Then:"],
  [`Plan\n\`\`\`yaml\n${LIST}\n\`\`\`\nThanks`, "Plan\n\nThanks"],
])("%j", (text, body) => {
  const message = clean(batch(text));
  expect([message.tasks, message.body]).toEqual([TASKS, body]);
});

test("a list in the header is a batch too", () => {
  for (const list of [LIST, FLUSH])
    expect(clean(read(`${HEADER}\n${list}`, "Why"))).toMatchObject({ tasks: TASKS, body: "Why" });
});

test.each(["tasks: none yet", "tasks:\nnone yet", "Tasks:\n- read\n- write", "tasks: []"])("%j is prose", (body) => {
  const message = clean(batch(body));
  expect([message.tasks, message.body]).toEqual([undefined, body]);
});

test("items have keys, types, blocks and aliases", () => {
  const text = `tasks:
- &first
  title: API
  key: api
  type: Docs
  notes: |
    - a
    # b
- <<: *first
  title: UI
  key: ui
  due: &day 2026-06-09
- title: "1.10"
  due: *day
  depends_on: [api, t-3]`;
  const shared = { task_type: "docs", notes: "- a\n# b\n" };
  expect(clean(batch(text)).tasks).toEqual([
    { title: "API", key: "api", ...shared },
    { title: "UI", key: "ui", due: "2026-06-09", ...shared },
    { title: "1.10", due: "2026-06-09", depends_on: ["api", "T-003"] },
  ]);
});

test("a bad item is named and the rest are made", () => {
  const reading = batch(
    "tasks:\n- assignee: bob\n- title: A\n  gates: soon\n- title: B\n  due: 2026-13-01\n- title: C\n  key: 2\n- titel: D",
  );
  expect(reading.message.tasks).toEqual([{ title: "B" }]);
  expect(reading.warnings.map(describeWarning).toSorted()).toEqual([
    expect.stringMatching(/^item 1 .* has no title/),
    expect.stringMatching(/^item 2 \("A"\) was not made: gates/),
    expect.stringMatching(/^item 3 \("B"\): due/),
    expect.stringMatching(/^item 4 .* taken for the id T-002/),
    expect.stringMatching(/^item 5 .* Did you mean "title"/),
  ]);
});

test("a batch with no good item, or too many, is refused", () => {
  expect(batch("tasks:\n- assignee: bob").reason).toContain("has no title");
  expect(clean(batch(`tasks:${"\n- x".repeat(MAX_BATCH_TASKS)}`)).tasks).toHaveLength(MAX_BATCH_TASKS);
  expect(batch(`tasks:${"\n- x".repeat(MAX_BATCH_TASKS + 1)}`).reason).toContain("Send it in parts");
});
