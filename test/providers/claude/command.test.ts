// What Claude Code is told. The tests on the real CLI show that it obeys.
import { join } from "node:path";
import { expect, test } from "vitest";
import { invocationOf } from "../../../src/providers/start/invocation.ts";
import { skill } from "../claude-permissions.ts";
import { put, stage } from "../stage.ts";

function commandOf(at, changes) {
  const { args, input, files } = invocationOf(at.launch(changes), "headless");
  const option = (name) => args[args.indexOf(name) + 1];
  return { args, input, files, option, settings: JSON.parse(option("--settings")) };
}

const hookFor = (hooks, tool) => hooks.find(({ matcher }) => new RegExp(matcher).test(tool))?.hooks[0].command;

test.each([
  ["read-only", "default"],
  ["edit", "acceptEdits"],
  ["auto", "auto"],
  ["sandbox", "acceptEdits"],
  ["bypass", "bypassPermissions"],
])("%s is the mode %s, in which the workspace can be read and not edited", async (permissions, mode) => {
  const at = await stage("claude");
  const { option, settings } = commandOf(at, { permissions, cwd: join(at.root, "worktree") });
  expect(option("--permission-mode")).toBe(mode);
  expect(settings.permissions.allow).toContain(`Read(/${at.workspace}/**)`);
  expect(settings.permissions.deny).toContain(`Edit(/${at.workspace}/**)`);
});

test("a character of the project's path that means something in a rule matches any character", async () => {
  const at = await stage("claude", { folder: "back\\slash [a] (b) *{c}" });
  expect(commandOf(at).settings.permissions.deny).toContain(
    `Edit(/${at.root}/back?slash ?a? ?b? ??c?/system-agents/**)`,
  );
});

test("a read-only turn has the same tools, but its edits are denied and its commands go to the hook", async () => {
  const at = await stage("claude");
  const checks = ["npm test"];
  const [plan, execute] = ["read-only", "edit"].map((permissions) => commandOf(at, { permissions, checks }));
  expect(plan.option("--tools")).toBe(execute.option("--tools"));
  expect(plan.option("--tools").split(",")).toContain("Write");
  expect(hookFor(plan.settings.hooks.PreToolUse, "Write")).toContain('"permissionDecision":"deny"');
  expect(plan.settings.permissions.ask).toContain("Bash");
  expect(hookFor(plan.settings.hooks.PermissionRequest, "Bash")).toContain('"lines":["npm test"]');
  expect(execute.settings.hooks.PreToolUse).toEqual([]);
  expect(execute.settings.permissions.allow).toContain("Bash(npm test)");
});

test("a turn stops at end_turn, with no further request", async () => {
  const { settings } = commandOf(await stage("claude"));
  expect(hookFor(settings.hooks.PostToolUse, "mcp__rounds__end_turn")).toContain('"continue":false');
});

test("the role, the model and the effort are passed to a resumed session too, and the prompt is plain text", async () => {
  const at = await stage("claude");
  const role = { model: "claude-sonnet-5-6", effort: "low" };
  const { args, option, files, input } = commandOf(at, { role, resume: { id: "old", bytes: 1 }, prompt: "@notes.txt" });
  expect(args).toEqual(expect.arrayContaining(["--model=claude-sonnet-5-6", "--effort=low"]));
  expect([option("--resume"), option("--system-prompt-snapshot")]).toEqual(["old", "off"]);
  expect(files[option("--append-system-prompt-file")]).toContain("who keeps the lighthouse");
  expect(JSON.parse(input)).toMatchObject({ client_composed: true, message: { content: "@notes.txt" } });
});

test("the agent's own skills are offered, and the user's only when asked for", async () => {
  const at = await stage("claude");
  const folder = join(at.workspace, "agents", "alice");
  put(join(at.home, ".claude", "skills", "baking", "SKILL.md"), skill("baking"));
  put(join(folder, ".claude", "skills", "knots", "SKILL.md"), skill("knots"));
  const { args, settings } = commandOf(at);
  expect(args).toContain(`--add-dir=${folder}`);
  expect(settings.skillOverrides).toEqual({ baking: "off", "plugin-authoring": "off" });
  expect(commandOf(at, { uses: ["skills"] }).settings.skillOverrides).not.toHaveProperty("baking");
});

test.each([
  [{}, { strict: true, rules: [], approvesAll: false }],
  [{ uses: ["mcp:two"] }, { strict: false, only: ["rounds", "two"], rules: ["mcp__two"], approvesAll: false }],
  [{ uses: ["mcp"] }, { strict: false, rules: [], approvesAll: true }],
  [
    { uses: ["mcp"], permissions: "read-only" },
    { strict: true, rules: [], approvesAll: false },
  ],
])("the user's MCP servers with %j", async (changes, expected) => {
  const { args, settings } = commandOf(await stage("claude"), changes);
  expect({
    strict: args.includes("--strict-mcp-config"),
    only: settings.allowedMcpServers?.map(({ serverName }) => serverName),
    rules: settings.permissions.allow.filter((rule) => /^mcp__(?!rounds)/.test(rule)),
    approvesAll: !!hookFor(settings.hooks.PreToolUse, "mcp__one__look_up")?.includes('"allow"'),
  }).toEqual(expected);
});
