import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { initWorkspace } from "../../../src/api/install/init.ts";
import { configSchema } from "../../../src/core/protocol/settings/config.ts";
import { readConfig } from "../../../src/core/protocol/settings/read-config.ts";
import { readTree } from "../../../src/system/files/file-tree.ts";
import { scratch } from "../../support/scratch.ts";

afterEach(() => vi.unstubAllEnvs());

const CONFIG = "system-agents/bot/config.yaml";
const NODE = { "package.json": '\uFEFF{"scripts": {"test": "vitest", "lint": "biome check"}}' };
const init = (project, options = {}) => initWorkspace({ cwd: project.path, ...options });
const git = (project, ...args) => execFileSync("git", args, { cwd: project.path, encoding: "utf8" });

test("creates a workspace with its skills, and a rerun from a subfolder changes nothing", async () => {
  const project = scratch({ ...NODE, "src/a.js": "" });
  await init(project);
  for (const file of ["bot/journal.jsonl", "chatrooms/general", "agents/_example/.claude/settings.json"]) {
    expect(existsSync(project.at("system-agents", file)), file).toBe(true);
  }
  expect(readdirSync(project.at(".claude/skills"))).toContain("recruit");
  expect(readdirSync(project.at(".agents/skills"))).toEqual(["rounds-turn"]);

  const tracked = () => [...readTree(project.path)].filter(([path]) => !path.includes("/.local/"));
  const before = tracked();
  expect(await initWorkspace({ cwd: project.at("src") })).toMatchObject({ found: "workspace", changes: [] });
  expect(tracked()).toEqual(before);
});

test("the commented config shows every key", async () => {
  const project = scratch();
  await init(project);
  const shown = parse(
    project
      .read(CONFIG)
      .replace(/^.*settings\..*$/m, "")
      .replace(/^# yaml-language-server.*$/m, "")
      .replaceAll(/^# /gm, ""),
  );
  expect(Object.keys(shown).sort()).toEqual(Object.keys(configSchema.shape).sort());
  expect(Object.keys(shown.limits).sort()).toEqual(Object.keys(configSchema.shape.limits.def.innerType.shape).sort());
});

test("proposals are comments until they are accepted", async () => {
  const project = scratch({
    ...NODE,
    ".mcp.json": '{"mcpServers": {"db": {}}}',
    ".claude/settings.json": '{"permissions": {"allow": ["Bash(ls *)"]}}',
    ".claude/settings.local.json": '{"permissions": {"allow": ["Bash(TOKEN=secret deploy)"]}}',
    ".claude/skills/deploy/SKILL.md": "mine",
  });
  await init(project);
  expect(parse(project.read(CONFIG))).toBeNull();
  expect(project.read(CONFIG)).toContain("#   lint: npm run lint");

  await init(project, { yes: true });
  expect(project.read(CONFIG)).not.toContain("Found in this project");
  expect(parse(project.read(CONFIG))).toEqual({
    checks: { test: "npm test", lint: "npm run lint" },
    allow: ["Bash(ls *)"],
    uses: ["skills", "mcp:db"],
  });
});

test("a yes on the terminal accepts them, and keys that are set are left alone", async () => {
  const project = scratch(NODE);
  await init(project, { confirm: async (question) => question.includes("test: npm test") });
  expect(Object.keys(parse(project.read(CONFIG)))).toEqual(["checks"]);

  project.write(CONFIG, "checks: {unit: make unit}\nallow: []\n");
  await init(project, { yes: true });
  expect(project.read(CONFIG)).toBe("checks: {unit: make unit}\nallow: []\n");
});

test("--force restores the template with a copy, and spares agents, state and the user's own skills", async () => {
  const project = scratch({ ".claude/skills/report/SKILL.md": "my own report" });
  await init(project);
  const spared = ["agents/recruiter/role.md", "agents/alice/role.md", "bot/config.yaml"];
  for (const file of [...spared, "tasks/PROTOCOL.md"]) project.write(`system-agents/${file}`, "# mine\n");
  rmSync(project.at("system-agents/agents/recruiter/CLAUDE.md"));

  await init(project, { force: true });
  for (const file of [...spared, "tasks/PROTOCOL.md.bak"])
    expect(project.read(`system-agents/${file}`)).toMatch(/^# mine\n/);
  expect(project.read("system-agents/tasks/PROTOCOL.md")).toContain("# Tasks");
  expect(project.read(".claude/skills/report/SKILL.md")).toBe("my own report");
  expect(existsSync(project.at("system-agents/agents/recruiter/CLAUDE.md"))).toBe(false);
});

test("a workspace of the reference keeps a copy of each page that is replaced", async () => {
  const project = scratch({
    "agent-system/tasks/board.yaml": "last_updated: null\nnext_id: 1\ntasks: []\n",
    "agent-system/tasks/PROTOCOL.md": "old page",
    "agent-system/agents/alice/role.md": "Alice",
  });
  expect(await init(project)).toMatchObject({ root: project.at("agent-system"), found: "reference" });
  expect(project.read("agent-system/tasks/PROTOCOL.md.bak")).toBe("old page");
  expect(project.read("agent-system/agents/alice/role.md")).toBe("Alice");
});

test("git sees the workspace but not .local, and nothing of a private one", async () => {
  const [shared, hidden] = [scratch({ "system-agents/chatrooms/x": "", "system-agents/.local/note": "" }), scratch()];
  for (const project of [shared, hidden]) git(project, "init", "-q");
  await init(shared);
  await init(hidden, { private: true });
  expect(git(shared, "status", "-s", "-uall")).toContain("journal.jsonl");
  expect(git(shared, "status", "-s", "-uall")).not.toContain(".local");
  expect(git(shared, "check-attr", "merge", "text", "--", "system-agents/bot/journal.jsonl")).toMatch(/unset\n.*unset/);
  expect(git(hidden, "status", "-s", "-uall")).toBe("");
});

test.each([
  [undefined, ["SKILL.md"], true],
  ["skip-existing", ["SKILL.md"], true],
  ["backup", ["SKILL.md", "SKILL.md.bak"], false],
  ["overwrite", ["SKILL.md"], false],
])("--skills-global=%s", async (skillsGlobal, files, stays) => {
  const home = scratch({ ".claude/skills/report/SKILL.md": "mine" });
  vi.stubEnv("HOME", home.path);
  vi.stubEnv("CLAUDE_CONFIG_DIR", "");
  await init(scratch(), { skillsGlobal });
  expect(readdirSync(home.at(".claude/skills/report"))).toEqual(files);
  expect(home.read(".claude/skills/report/SKILL.md") === "mine").toBe(stays);
  expect(existsSync(home.at(".claude/skills/recruit"))).toBe(skillsGlobal !== undefined);
});

test("a destination that is in use is refused", async () => {
  const project = scratch({ "src/a.js": "" });
  await expect(init(project, { dest: "src" })).rejects.toThrow("holds other files");
  await expect(init(project, { dest: "src/a.js" })).rejects.toThrow("is a file");
});

test.each(["checks:\n  test: echo result: ok\n", "Checks:\n  test: echo result\n"])(
  "a rerun keeps the checks of a config that is typed as %j",
  async (typed) => {
    const project = scratch(NODE);
    await init(project);
    project.write(CONFIG, typed);
    await init(project, { yes: true });
    expect(readConfig(project.read(CONFIG)).checks.test).toMatch(/^echo result/);
  },
);

test("a rerun finds a workspace that has another name, and makes no second one to hide it", async () => {
  const project = scratch({ "src/a.js": "" });
  git(project, "init", "-q");
  const { root } = await init(project, { dest: "my team" });
  for (const cwd of [project.path, project.at("src")])
    expect(await initWorkspace({ cwd })).toMatchObject({ root, found: "workspace" });
});

test("the journal and the config are committed, though the project ignores files of their kind", async () => {
  const project = scratch({ ".gitignore": "*.jsonl\nconfig.yaml\n" });
  git(project, "init", "-q");
  await init(project);
  expect(git(project, "status", "-s", "-uall")).toMatch(/bot\/config\.yaml.*bot\/journal\.jsonl/s);
  await init(project, { private: true });
  expect(git(project, "status", "-s", "-uall")).not.toContain("system-agents");
});
