import { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, REPORT, script, until } from "../../support/project.ts";

test("uninstall stops the run and removes what is spent; it keeps and lists unlanded work, edits and history", async () => {
  const alice = script(`echo work > "$ROUNDS_TASK.txt"
if [ "$ROUNDS_TASK" = T-002 ]; then touch "$HOME/began"; sleep 600; fi
${REPORT}`);
  const p = await project({ git: true, agents: { alice } });
  await p.ok("init", "--skills-global", "backup");
  p.write(".claude/skills/own/SKILL.md", "Mine.\n");
  appendFileSync(p.at(".claude/skills/report/SKILL.md"), "Edited.\n");
  await p.ok("task", "add", "In place", "--assignee", "alice");
  await p.ok("run");
  await p.git("add", "-A");
  await p.git("commit", "-qm", "Work");
  await p.ok("task", "add", "Isolated", "--assignee", "alice");
  const running = p.start(["run", "--isolate"]);
  await until(() => existsSync(join(p.home, "began")));

  const refs = await p.git("for-each-ref");
  const keptPacks = () => readdirSync(p.at(".git/objects/pack")).filter((name) => name.endsWith(".keep"));
  expect(keptPacks()).not.toEqual([]);
  expect(await p.ok("uninstall", "--dry-run")).toMatch(
    /stop +the run.*remove +\.claude\/skills\/sync.*Nothing was changed/s,
  );
  expect(await p.git("for-each-ref")).toBe(refs);
  expect([running.exitCode, existsSync(p.at(".claude/skills/sync"))]).toEqual([null, true]);

  const done = await p.json("uninstall");
  expect((await running).exitCode).toBe(130);
  expect(readdirSync(p.at(".claude/skills"))).toEqual(["own", "report"]);
  expect([p.at(".agents"), join(p.home, ".claude/skills")].filter(existsSync)).toEqual([]);
  expect(keptPacks()).toEqual([]);
  expect((await p.git("worktree", "list")).split("\n")).toHaveLength(1);
  expect(done.kept).toEqual([{ what: expect.stringContaining("T-002"), why: "it has work that is not merged" }]);
  expect(await p.git("show", `${done.kept[0].what}:T-002.txt`)).toBe("work");
  expect(await p.tasks()).toMatchObject([{ status: "done" }, { title: "Isolated" }]);

  await p.ok("init");
  expect(existsSync(p.at(".claude/skills/sync/SKILL.md"))).toBe(true);
  expect(p.read(".claude/skills/report/SKILL.md")).toContain("Edited.");
});

test("it works without git and twice, and not from a turn", async () => {
  const p = await project();
  const inTurn = await p.start(["uninstall"], { env: { ROUNDS_AGENT: "alice", ROUNDS_TURN: "1" } });
  expect(inTurn.stderr).toContain("Only the user can uninstall");
  await p.ok("uninstall");
  expect(readdirSync(p.path)).toEqual(["system-agents"]);
  expect(await p.json("uninstall")).toMatchObject({ skills: [], removed: [], refs: [] });
});

test("a folder of skills that is a link is emptied, and the link stays", async () => {
  const p = await project({ init: false });
  for (const folder of [".claude", "shared"]) mkdirSync(p.at(folder));
  symlinkSync("../shared", p.at(".claude/skills"));
  await p.ok("init");
  await p.ok("uninstall");
  expect(readdirSync(p.at(".claude/skills"))).toEqual([]);
});

test("a link to the workspace's own skills costs none of them", async () => {
  const p = await project();
  rmSync(p.at(".claude/skills"), { recursive: true });
  symlinkSync("../system-agents/skills", p.at(".claude/skills"));
  p.write("system-agents/skills/mine/SKILL.md", "Mine.\n");
  const skills = readdirSync(p.at("system-agents/skills"));
  await p.ok("update", "--apply");
  await p.ok("uninstall");
  expect(readdirSync(p.at("system-agents/skills"))).toEqual(skills);
});
