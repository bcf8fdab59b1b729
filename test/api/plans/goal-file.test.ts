import { describe, expect, test } from "vitest";
import { readGoalFile } from "../../../src/api/plans/goal-file.ts";
import { openItems } from "../../../src/api/plans/plan.ts";
import { scratch } from "../../support/scratch.ts";

const read = (name, text, options = {}, more = {}) =>
  readGoalFile(scratch({ [name]: typeof text === "string" ? text : JSON.stringify(text), ...more }).at(name), options);

const itemsOf = (file) => openItems(file.plan, "plan").open;

/** Each open item as `title < what it waits for`. */
function order(file) {
  const items = itemsOf(file);
  const titleOf = (id) => items.find((item) => item.id === id).title;
  return items.map(({ title, dependsOn }) => [title, ...[...new Set(dependsOn)].map(titleOf)].join(" < "));
}

describe("a checklist", () => {
  test.each([
    ["dashes", "- [ ] One\n- [x] Old\n- [ ] Two\n"],
    ["a byte-order mark and CRLF", "\ufeff- [ ] One\r\n- [X] Old\r\n- [ ] Two\r\n"],
    ["numbers", "1. [ ] One\n2. [x] Old\n3) [ ] Two"],
    ["no bullets", "[ ] One\n[x] Old\n[] Two"],
    ["missing spaces", "-[ ]One\n* [ x] Old\n + [\u00a0] Two"],
    ["a word processor's boxes", "☐ One\n☑ Old\n• ☐ Two"],
    ["an indented list", "    - [ ] One\n    - [ ] Two"],
    ["struck and cancelled items", "- [ ] **One**\n- [-] No\n- [ ] ~~Never~~\n- [/] [Two](http://x.test)"],
    ["examples and comments", "- [ ] One\n\n```\n- [ ] No\n```\n\n<!--\n- [ ] No\n-->\n\n- [ ] Two"],
    ["open steps under a ticked item", "- [x] Old\n  - [ ] One\n  - [x] Older\n  - [ ] Two"],
    ["conditions after it", "## Tasks\n- [ ] One\n- [ ] Two\n## Definition of done\n- [ ] It is fast"],
  ])("with %s", (_, text) => expect(order(read("todo.md", text))).toEqual(["One", "Two < One"]));

  test("an item keeps its wrapped lines, its steps and its acceptance", () => {
    const text =
      "# Export\n\nUse no new library.\n\n## API\n\n- [ ] Add the\n      route\n  - [ ] GET\n  - Done when: it gives CSV\n";
    const file = read("plan.md", text);
    expect(file.plan).toMatchObject({ title: "Export", context: expect.stringContaining("Use no new library.") });
    expect(itemsOf(file)).toMatchObject([
      { title: "Add the route", notes: "- [ ] GET", acceptance: "it gives CSV", section: "API" },
    ]);
  });

  test.each([
    "# Dark mode\n\nAdd it.\n\n## Acceptance criteria\n\n- [ ] The choice is remembered\n- [ ] Contrast is AA",
    "Dark mode\n\n**Done when:**\n- [ ] The choice is remembered\n- [ ] Contrast is AA",
    "# Dark mode\n\nPeople read at night, and the page is too bright for that.\n\n- [ ] Remembered\n- [ ] AA contrast",
  ])("inside a goal is no plan, unless the user says so: %j", (text) => {
    expect(read("goal.md", text)).toMatchObject({ kind: "prose", title: "Dark mode", boxes: 2 });
    expect(itemsOf(read("goal.md", text, { plan: true }))).toHaveLength(2);
  });
});

test("spec-kit: tasks keep their order, and neighbours marked [P] do not wait for each other", () => {
  const file = read(
    "notes.md",
    `# Tasks: Albums
## Phase 1: Setup
- [X] T001 Old
- [ ] T002 Schema
## Phase 2: User Story 1
**Goal**: See albums

**Independent Test**: Open the page
### Tests
- [ ] T003 [P] [US1] Contract
- [ ] **T004** [P] [US1] Journey
### Implementation
- [ ] T005 [P] [US1] Model
- [ ] T006 [P] [US1] Service (depends on T005)
## Notes
- [ ] Commit often
`,
  );
  expect(file.plan).toMatchObject({ kind: "spec-kit", title: "Albums" });
  expect(order(file)).toEqual([
    "Schema",
    "Contract < Schema",
    "Journey < Schema",
    "Model < Contract < Journey",
    "Service (depends on T005) < Contract < Journey < Model",
  ]);
  expect(itemsOf(file).at(-1)).toMatchObject({
    acceptance: "Open the page",
    notes: expect.stringContaining("See albums"),
  });
});

describe("Task Master", () => {
  const tasks = [
    { id: 1, title: "Old", status: "done" },
    { id: 2, title: "Page", status: "pending", dependencies: ["3.1", 1], priority: "high", testStrategy: "Click" },
    { id: "3", title: "API", status: "in-progress", subtasks: [{ title: "Route", status: "done" }, { title: "Auth" }] },
    { id: 4, title: "Later", status: "deferred" },
    { id: 5, title: "After later", dependencies: [4] },
    { id: 6, title: "Dropped", status: "cancelled", dependencies: null },
  ];

  test.each([[{ tasks }], [{ other: { tasks: [] }, master: { tasks } }]])("with and without tags", (data) => {
    const file = read("tasks.json", data);
    expect(order(file)).toEqual(["API", "Page < API"]);
    expect(itemsOf(file)).toMatchObject([
      { notes: expect.stringMatching(/Already done:\n- Route\n\n### Step 1: Auth/) },
      { priority: "high", acceptance: "Click" },
    ]);
    expect(openItems(file.plan, "").warnings).toContain('"After later" is left out: it waits for 4, which is put off.');
  });

  test("the tag is the current one, or the one asked for", () => {
    const data = { master: { tasks }, login: { tasks: [{ id: 1, title: "Login" }] } };
    const state = { "state.json": '{"currentTag": "login"}' };
    expect(order(read("tasks/tasks.json", data, {}, state))).toEqual(["Login"]);
    expect(order(read("tasks/tasks.json", data, { tag: "master" }, state))).toHaveLength(2);
    expect(() => read("tasks.json", data, { tag: "logn" })).toThrow("has the tags master, login");
  });

  test.each([
    [
      [
        { id: 1, title: "A", dependencies: [2] },
        { id: 2, title: "B", dependencies: [1] },
      ],
      "1 → 2 → 1",
    ],
    [
      [
        { id: 1, title: "A" },
        { id: 1, title: "B" },
      ],
      "both have the id 1",
    ],
    [[{ id: 1, title: "A" }, { id: 2 }], "tasks[1].title is missing"],
  ])("a broken plan is refused with its cause", (list, cause) => {
    expect(() => order(read("tasks.json", { tasks: list }))).toThrow(cause);
  });
});

test("Ralph: stories that do not pass yet, by priority", () => {
  const text = `{"description": "Badges", "userStories": [
    {"id": "US-1", "title": "Filter", "priority": 10, "passes": false, "acceptanceCriteria": ["Fast", "Tested"]},
    {"id": "US-2", "title": "Column", "priority": 1, "passes": true}, // done on Monday
    {"id": "US-3", "title": "Badge", "priority": 2, "passes": false},
  ]}`;
  expect(order(read("prd.json", text))).toEqual(["Badge", "Filter < Badge"]);
  expect(itemsOf(read("prd.json", text))[1].acceptance).toBe("- Fast\n- Tested");
  expect(order(read("prd.json", `\`\`\`json\n${text}\n\`\`\`\n`))).toHaveLength(2);
  expect(() => read("prd.json", text.slice(0, -9))).toThrow("prd.json is not valid JSON");
});

test("Backlog.md: a folder of tasks, with parents after their subtasks", () => {
  const task = (header, body = "") => `---\n${header}\n---\n\n${body}`;
  const criteria = "## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [ ] #1 It is quick\n<!-- AC:END -->\n";
  const folder = scratch({
    "tasks/task-10 - Page.md": task(
      "id: task-10\ntitle: Fix: issue #4\nassignee: @Bob\ndependencies:\n  - TASK-2\n  - task-1",
    ),
    "tasks/task-2 - Search.md": task("id: task-2\ntitle: Search\nstatus: In Progress"),
    "tasks/task-2.1 - Index.md": task(
      "id: task-2.1\ntitle: 'Index'\nparent_task_id: task-2",
      `## Description\n\nBuild it.\n\n${criteria}`,
    ),
    "tasks/task-3 - Old.md": task("id: task-3\ntitle: Old\nstatus: ✔ Done"),
    "tasks/readme.md": "Tasks live here.",
    "completed/task-1 - Older.md": "",
  });
  const file = readGoalFile(folder.path);
  expect(order(file)).toEqual(["Index", "Search < Index", "Fix: issue #4 < Search"]);
  expect(openItems(file.plan, "")).toMatchObject({
    open: [{ acceptance: "- It is quick", notes: expect.stringMatching(/^Build it\./) }, {}, { assignee: "bob" }],
    warnings: [],
  });
});

test.each([
  ["---\ntitle: Dark mode\n---\n\n# Other\n\nDo it."],
  ["---\nauthor: me\n---\n\n# Dark mode\n\nDo it."],
  ["<!-- a template -->\n\n[![ci](a.svg)](b)\n\nDark mode\n=========\n"],
  ["---\n\n## Goal\n\n**Dark mode**\n\n---\n"],
  ['{\n  "title": "Dark mode",\n  "colour": "black"\n}'],
])("any other file is one goal with a real title: %j", (text) => {
  expect(read("goal.txt", text)).toMatchObject({ kind: "prose", title: "Dark mode" });
});

test("a file past the limit is refused for its size", () => {
  expect(() => read("goal.md", "x".repeat(8 * 2 ** 20 + 1))).toThrow("is larger than 8 MiB");
});
