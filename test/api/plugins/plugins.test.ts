import { existsSync, readFileSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { readTree } from "../../../src/system/files/file-tree.ts";
import { project } from "../../support/project.ts";
import { scratch } from "../../support/scratch.ts";

const SKILL = "---\nname: audit\ndescription: Audits.\n---\nAudit it.\n";
const FULL = {
  "plugin.yaml": "name: auditing\ncommands:\n  hello:\n    run: sh hello.sh\n",
  "hello.sh": 'printf "%s|" "$AUDIT_TOKEN" "$@"; exit 7\n',
  ".env.example": "AUDIT_TOKEN=\n",
  ".env": "AUDIT_TOKEN=the-authors-own\n",
  ".env.local": "AUDIT_TOKEN=the-authors-own\n",
  "roles/auditor.md": "---\ndescription: Audits\n---\nYou audit.\n",
  "workflows/audit.yaml": "description: An audit\nstages:\n  - {id: look, title: Look, role: auditor}\n",
  "skills/audit/SKILL.md": SKILL,
};

test("a folder's offers are installed once confirmed, its secrets stay out of git, and removal leaves no trace", async () => {
  const p = await project({ git: true });
  const { path } = scratch(FULL);
  const unconfirmed = await p.rounds("plugin", "add", path);
  expect([unconfirmed.exitCode, unconfirmed.stderr]).toEqual([
    3,
    expect.stringContaining("command hello: sh hello.sh"),
  ]);
  expect(await p.git("status", "--porcelain")).toBe("");

  expect(await p.ok("plugin", "add", path, "--yes")).toContain("Fill in system-agents/plugins/auditing/.env");
  expect(p.read(".claude/skills/audit/SKILL.md")).toBe(SKILL);
  expect(await p.ok("workflow", "list")).toContain("An audit");
  expect(p.read("system-agents/agents/_presets/auditor.md")).toContain("You audit.");
  expect(p.read("system-agents/plugins/auditing/.env")).toBe("AUDIT_TOKEN=\n");
  expect(statSync(p.at("system-agents/plugins/auditing/.env")).mode & 0o077).toBe(0);
  expect(await p.git("status", "--porcelain", "-uall")).not.toMatch(/\.env(\.local)?$/m);
  expect((await p.json("plugin", "list")).plugins).toMatchObject([
    { name: "auditing", state: "installed" },
    { name: "discord-huddle", state: "available" },
  ]);

  await p.ok("plugin", "remove", "auditing");
  expect(await p.git("status", "--porcelain")).toBe("");
  expect(existsSync(p.at("system-agents/plugins"))).toBe(false);
});

test("a command gets the secrets and its arguments as text; removal keeps what the user wrote, and turns it off", async () => {
  const p = await project();
  await p.ok("plugin", "add", scratch(FULL).path, "--yes");
  p.write("system-agents/plugins/auditing/.env", "AUDIT_TOKEN=mine\n");
  const { stdout, exitCode } = await p.rounds("plugin", "run", "auditing", "hello", "--yes", "a b", "$(echo x); y");
  expect([stdout, exitCode]).toEqual(["mine|--yes|a b|$(echo x); y|", 7]);
  expect((await p.rounds("plugin", "run", "auditing", "helo")).stderr).toContain('Did you mean "hello"?');

  p.write("system-agents/plugins/auditing/plugin.yaml", `${FULL["plugin.yaml"]}# mine\n`);
  p.write("system-agents/skills/audit/SKILL.md", `${SKILL}Mine.\n`);
  await p.ok("plugin", "remove", "auditing");
  expect(p.read("system-agents/plugins/auditing/.env")).toContain("mine");
  expect(p.read("system-agents/plugins/auditing/plugin.yaml.bak")).toContain("# mine");
  expect(p.read("system-agents/skills/audit/SKILL.md")).toContain("Mine.");
  expect((await p.rounds("plugin", "run", "auditing", "hello")).stderr).toContain('There is no plugin "auditing"');
});

test("a plugin that is faulty, or offers what is someone else's, changes nothing", async () => {
  const p = await project();
  await p.ok("plugin", "add", scratch(FULL).path, "--yes");
  p.write("system-agents/bot/workflows/mine.yaml", "# mine\n");
  const before = readTree(p.path);
  const workflow = FULL["workflows/audit.yaml"];
  for (const [files, fault] of [
    [{ "skills/Audit/notes.md": "x" }, "skills/audit, which belongs to the plugin auditing"],
    [{ "workflows/audit.yml": workflow }, "belongs to the plugin auditing"],
    [{ "skills/recruit/SKILL.md": SKILL }, "belongs to rounds itself"],
    [{ "workflows/mine.yaml": workflow }, "you have one of your own"],
    [{ "workflows/bad.yaml": "stagse: []\n" }, 'workflows/bad.yaml:1: "stagse" is not a setting'],
    [{ "roles/bad.md": "---\nprovider: claud\n---\n" }, 'roles/bad.md:2: provider "claud"'],
    [{ "plugin.yaml": "name: ../up\n" }, "cannot be a plugin's name"],
    [{ "plugin.yaml": "name: a\nhooks:\n  - on: run-stat\n    run: x\n" }, 'Did you mean "run-start"?'],
    [{ "plugin.yaml": "name: a\nhooks:\n  - {on: timer, run: x, timeout: 1h}\n" }, "5m at most"],
  ]) {
    const { stderr, exitCode } = await p.rounds(
      "plugin",
      "add",
      scratch({ "plugin.yaml": "name: other\n", ...files }).path,
      "-y",
    );
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining(fault)]);
  }
  const twins = ["one", "two"].map(
    (name) => scratch({ "plugin.yaml": `name: ${name}\n`, "skills/x/SKILL.md": SKILL }).path,
  );
  expect((await p.rounds("plugin", "add", ...twins)).stderr).toContain("belongs to the plugin one");
  expect((await p.rounds("plugin", "add", "discord-hudle")).stderr).toContain('Did you mean "discord-huddle"?');
  expect((await p.rounds("plugin", "add", scratch().path)).stderr).toContain("has no plugin.yaml");
  expect(readTree(p.path)).toEqual(before);
});

test("a git URL is pinned by its ref, adding again brings the new version, and --repo looks names up", async () => {
  const p = await project();
  const repo = scratch({
    "plugin.yaml": "name: notes\n",
    "a.txt": "1",
    "b.txt": "1",
    "plugins/inner/plugin.yaml": "name: inner\n",
  });
  const commit = async () => {
    await p.git("-C", repo.path, "add", "-A");
    await p.git("-C", repo.path, "commit", "-qm", "Change");
  };
  await p.git("init", "-q", repo.path);
  await commit();
  await p.git("-C", repo.path, "branch", "old");
  for (const file of ["a.txt", "b.txt"]) repo.write(file, "2");
  await commit();
  const url = pathToFileURL(repo.path).href;
  const read = (file) => readFileSync(p.at("system-agents/plugins/notes", file), "utf8");

  await p.ok("plugin", "add", `${url}#old`);
  expect(read("a.txt")).toBe("1");
  p.write("system-agents/plugins/notes/b.txt", "mine");
  await p.ok("plugin", "add", url);
  expect(["a.txt", "b.txt", "b.txt.new"].map(read)).toEqual(["2", "mine", "2"]);
  await p.ok("plugin", "add", "inner", "--repo", url);
  expect((await p.json("plugin", "list")).plugins[0]).toMatchObject({ name: "inner", source: url });
  expect((await p.rounds("plugin", "add", `${url}#nope`)).stderr).toContain('no branch, tag or commit "nope"');
});

test("a token in a plugin's URL stays out of the manifest, which is committed", async () => {
  const repo = scratch({ "plugin.yaml": "name: notes\n" });
  const url = "https://me:my-token@example.invalid/notes.git";
  // Git reads the local folder in the URL's place, so nothing is fetched.
  const env = {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: `url.${repo.path}.insteadOf`,
    GIT_CONFIG_VALUE_0: url,
    GIT_ALLOW_PROTOCOL: "file",
  };
  const p = await project({ env });
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "Start"],
  ])
    await p.git("-C", repo.path, ...args);
  await p.ok("plugin", "add", url);
  expect(JSON.parse(p.read("system-agents/bot/manifest.json")).plugins.notes.source).toBe(
    "https://example.invalid/notes.git",
  );
});
