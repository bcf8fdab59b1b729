import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { importRoles } from "../../../src/api/team/import-roles.ts";
import { readRole } from "../../../src/core/protocol/settings/read-role.ts";
import { project } from "../../support/project.ts";
import { scratch } from "../../support/scratch.ts";

const agent = (name, more = "", description = "Helps") =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\nYou help.\n`;

function imported(files, options = {}, prepare = (_folder) => {}) {
  const folder = scratch(files).path;
  prepare(folder);
  const found = importRoles(folder, { settings: {}, team: [], ...options });
  return {
    ...found,
    roles: found.recruits.map(({ name, file }) => readRole(file, name)),
    passedOver: found.passedOver.map((path) => relative(folder, path)),
  };
}

test.each([
  ["widget-2.5-helper", "widget-2-5-helper"],
  ["Ops (Night Shift)", "ops-night-shift"],
  ["warehouse-inventory-forecasting-senior-analyst", "warehouse-inventory-forecasting-senior"],
  ["x".repeat(50), "x".repeat(40)],
  ["../../up", "up"],
  ["user", "agent-user"],
  ["Code_Auditor", "code_auditor"],
  ["검토자", "검토자"],
])("the Claude Code agent %s is named %s", (given, name) => {
  expect(imported({ "a.md": agent(given) }).roles).toMatchObject([{ name, description: "Helps", text: "You help." }]);
});

test.each([
  ["version: 1.0.0\n", ["version"]],
  ["tags: [a, b\nmode: subagent\n", ["tags", "mode"]],
  ['user: "Dinner?"\nassistant: "Soup"\nuser: "Again?"\n<commentary>\nA sentence.\n</commentary>\n', []],
  ["status: stable\nprovider: anthropic\npermissions:\n- read\n- write\n", ["status", "provider", "permissions"]],
  ["command: /review\nreports_to: the board\n", ["command", "reports_to"]],
  ["hooks:\n\tStop:\n\t  - command: rm x\n", ["hooks"]],
])("what Claude Code ignores is left out and named: %j", (lines, leftOut) => {
  const { recruits, roles } = imported({ "a.md": agent("a", `${lines}model: haiku\ntools: Read, Grep\n`) });
  expect(recruits[0].leftOut).toEqual(leftOut);
  expect(roles[0]).toMatchObject({ model: "haiku", permissions: "read-only", provider: "claude", status: "active" });
  expect(roles[0].command ?? roles[0].reports_to).toBeUndefined();
});

test("a description loses its example dialogues", () => {
  const description = String.raw`Use it for: soup. Examples:\n\n<example>\nuser: "Dinner?"\n</example>`;
  expect(imported({ "a.md": agent("a", "", description) }).roles[0].description).toBe("Use it for: soup.");
});

test("a folder gives the agents of its subfolders, and accounts for every other Markdown file", () => {
  const files = {
    "README.md": "Our team",
    "plain.md": "You are plain.",
    "broken.md": "---\nprovider: claud\n---\nB",
    "chief/role.md": "You lead.",
    "chief/knowhow/note.md": "A note",
    "a/b/deep.md": agent("twin", "reports_to: Chief\n"),
    "a/other.md": agent("twin"),
    "a/guide.md": "A guide",
    "a/skill/SKILL.md": agent("skill"),
    "a/reviewer.md": agent("reviewer"),
  };
  const loop = (folder) => symlinkSync(folder, join(folder, "a/up"));
  const { roles, passedOver, faults } = imported(files, { team: ["reviewer"] }, loop);
  expect(roles.map(({ name }) => name)).toEqual(["twin", "twin-2", "chief", "plain"]);
  expect(roles[0].reports_to).toBe("chief");
  expect(passedOver).toEqual(["README.md", "a/guide.md", "a/skill/SKILL.md"]);
  expect(faults).toEqual([
    expect.stringMatching(/broken.md:2: .*Did you mean "claude"/),
    expect.stringMatching(/there is an agent reviewer already.*agent add NEW-NAME --from/),
  ]);
});

test("the command adds the sound files, names the others, and names a role file that lies loose", async () => {
  const p = await project({ files: { "in/a.md": agent("A.1"), "in/b.md": "---\nprovider: claud\n---\nB" } });
  const { exitCode, stdout, stderr } = await p.rounds("agent", "add", "--from", "in");
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining("Added a-1")]);
  expect(stderr).toMatch(/"A.1" is named a-1 here.*1 file could not be added:\nin\/b.md:2/s);
  p.write("system-agents/agents/Bob.md", "You are Bob.");
  expect((await p.rounds("agent", "list")).stderr).toContain("rounds agent add bob --from system-agents/agents/Bob.md");
});
