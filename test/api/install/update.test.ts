import { appendFileSync, cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { textDigest } from "../../../src/system/files/digest.ts";
import { readTree } from "../../../src/system/files/file-tree.ts";
import { project, REPORT, ROUNDS, script, until } from "../../support/project.ts";
import { scratch } from "../../support/scratch.ts";

/** A copy of the package, whose template can be changed as a new release would change it. */
function release(p) {
  const next = scratch();
  for (const folder of ["dist", "agents", "chatrooms", "tasks", "skills", "bot"])
    cpSync(join(ROUNDS, "../..", folder), next.at(folder), { recursive: true });
  return {
    ...next,
    append: (file, text) => appendFileSync(next.at(file), text),
    rounds: (...args) => p.exec(process.execPath, [next.at("dist/rounds.cjs"), ...args]),
  };
}

const outsideLocal = (p) => new Map([...readTree(p.path)].filter(([path]) => !path.includes("/.local/")));

test("an update over an edited skill, a new upstream file and a live board loses nothing", async () => {
  const alice = script(`touch "$HOME/began"; until [ -e "$HOME/go" ]; do sleep 0.1; done; ${REPORT}`);
  const p = await project({ agents: { alice }, config: "limits: {turns: 7}\n" });
  await p.ok("init", "--skills-global", "backup");
  await p.ok("task", "add", "Work", "--assignee", "alice");
  p.write("system-agents/skills/report/SKILL.md", "My rule.\n");
  appendFileSync(p.at("system-agents/tasks/PROTOCOL.md"), "My page.\n");
  appendFileSync(p.at(".claude/skills/recruit/SKILL.md"), "My other rule.\n");
  rmSync(p.at("system-agents/agents/recruiter"), { recursive: true });
  const running = p.start(["run"]);
  await until(() => existsSync(join(p.home, "began")));

  const next = release(p);
  for (const skill of ["report", "recruit", "sync"]) next.append(`skills/${skill}/SKILL.md`, `Upstream ${skill}.\n`);
  next.write("skills/fresh/SKILL.md", "---\nname: fresh\ndescription: New.\n---\n");
  next.write("agents/recruiter/extra.md", "For an agent that the user removed.\n");
  next.write("agents/alice/role.md", "An upstream agent with the name of the user's.\n");
  next.write("agents/alice/CLAUDE.md", "Its rules.\n");
  next.write("bot/config.yaml", "parallel: 9\n");
  next.append("tasks/PROTOCOL.md", "Upstream page.\n");
  rmSync(next.at("skills/checkpoint"), { recursive: true });

  const before = outsideLocal(p);
  const preview = await next.rounds("update");
  expect(preview.stdout.match(/^\+Upstream sync\.$/gm)).toHaveLength(1);
  expect(preview.stdout).toContain("rounds update --apply");
  expect(outsideLocal(p)).toEqual(before);

  expect((await next.rounds("update", "--apply")).exitCode).toBe(0);
  expect(p.read("system-agents/skills/report/SKILL.md")).toContain("My rule.");
  expect(p.read("system-agents/tasks/PROTOCOL.md.new")).toContain("Upstream page.");
  expect(p.read(".claude/skills/recruit/SKILL.md")).toContain("My other rule.");
  expect(p.read(".claude/skills/recruit/SKILL.md.new")).toContain("Upstream recruit.");
  for (const skills of [p.at(".claude/skills"), join(p.home, ".claude/skills")]) {
    expect(readFileSync(join(skills, "report/SKILL.md"), "utf8")).toContain("My rule.");
    expect(readFileSync(join(skills, "sync/SKILL.md"), "utf8")).toContain("Upstream sync.");
    expect(["fresh", "checkpoint"].map((name) => existsSync(join(skills, name)))).toEqual([true, false]);
  }
  const theUsers = (files) => [...files].filter(([path]) => !/skills\/|manifest\.json$|\.new$/.test(path));
  expect(theUsers(outsideLocal(p))).toEqual(theUsers(before));
  expect(p.read("system-agents/bot/manifest.json")).not.toMatch(/board\.yaml|journal|config\.yaml|general\/\d/);
  expect((await next.rounds("update")).stdout).toContain("up to date");

  p.write("../home/go", "");
  expect((await running).exitCode).toBe(0);
  expect(await p.tasks()).toMatchObject([{ status: "done" }]);
});

test("a built-in plugin is updated around its settings and secrets", async () => {
  const p = await project();
  await p.ok("plugin", "add", "discord-huddle");
  const folder = "system-agents/plugins/discord-huddle";
  p.write(`${folder}/config.yaml`, "channel: 1\n");
  p.write(`${folder}/.env`, "DISCORD_BOT_TOKEN=mine\n");
  const next = release(p);
  next.append("dist/plugins/discord-huddle/plugin.yaml", "version: 2\n");
  await next.rounds("update", "--apply");
  expect(p.read(`${folder}/plugin.yaml`)).toContain("version: 2");
  expect([p.read(`${folder}/config.yaml`), p.read(`${folder}/.env`)]).toEqual([
    "channel: 1\n",
    "DISCORD_BOT_TOKEN=mine\n",
  ]);
});

test("Windows line ends are no edit, and an older rounds does not take a workspace back", async () => {
  const p = await project();
  p.write("system-agents/tasks/PROTOCOL.md", p.read("system-agents/tasks/PROTOCOL.md").replaceAll("\n", "\r\n"));
  expect((await p.json("update")).changes).toEqual([]);
  const manifest = "system-agents/bot/manifest.json";
  p.write(manifest, JSON.stringify({ ...JSON.parse(p.read(manifest)), version: "99.0.0" }));
  expect((await p.rounds("update", "--apply")).stderr).toContain("Install the newer rounds first.");
});

test("an update takes away the copies that hide the package's own, and keeps those that were edited", async () => {
  const p = await project();
  const copies = ["agents/_presets/engineer.md", "bot/workflows/bugfix.yaml", "skills/sync/SKILL.md"];
  const manifest = JSON.parse(p.read("system-agents/bot/manifest.json"));
  for (const path of copies) {
    p.write(`system-agents/${path}`, "old");
    manifest.files[path] = textDigest(Buffer.from("old"));
  }
  p.write("system-agents/bot/manifest.json", JSON.stringify({ ...manifest, version: "0.1.0" }));
  p.write(`system-agents/${copies[0]}`, "mine");
  await p.ok("update", "--apply");
  expect(copies.map((path) => existsSync(p.at("system-agents", path)))).toEqual([true, false, false]);
  expect(p.read(".claude/skills/sync/SKILL.md")).toContain("rounds brief");
});
