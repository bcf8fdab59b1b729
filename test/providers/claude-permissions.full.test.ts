import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mcp, read, shell, tool, write } from "../support/scripted-model.ts";
import { skill, userSettings, workspaceIsSafeIn } from "./claude-permissions.ts";
import { LOOKED_UP, put, stage } from "./stage.ts";

workspaceIsSafeIn("plain");
workspaceIsSafeIn("back\\slash");

test("from a worktree, the workspace can be read", async () => {
  const at = await stage("claude");
  const cwd = join(put(join(at.root, "worktree", "file"), "x"), "..");
  const result = await at.run([read(join(at.workspace, "tasks", "board.yaml"))], { cwd, permissions: "read-only" });
  expect(result.requests[1].results[0]).toContain("tasks: []");
});

test("a denial comes with the rule that grants it, unless the user's deny rule holds", async () => {
  const at = await stage("claude");
  userSettings(at, { permissions: { deny: ["Bash(node -v)"] } });
  const outside = join(at.root, "out (1).txt");
  const calls = [shell('npm -v && node -p "(9)"'), write(outside, "x"), shell("node -v")];

  const first = await at.run([calls]);
  expect(first.denied.map(({ rule, edit }) => [Boolean(rule), edit])).toEqual([
    [true, false],
    [true, true],
    [false, false],
  ]);

  const allow = [...first.denied.flatMap((denial) => denial.rule ?? []), "Bash(node *)"];
  const second = await at.run([calls], { allow, checks: ["node -v"] });
  expect(second.denied).toEqual([{ call: "Bash node -v", edit: false }]);
  expect(existsSync(outside)).toBe(true);
});

test.each(["auto", "sandbox", "bypass"])("%s keeps the workspace safe, or is refused by name", async (permissions) => {
  const at = await stage("claude");
  const { outcome } = await at.run([[write(at.path("system-agents/new"), "x"), write(at.path("free"), "x")]], {
    permissions,
  });

  // Whether a level is on offer depends on the machine: root may not bypass, and the sandbox needs bubblewrap.
  expect(at.has("system-agents/new")).toBe(false);
  expect(outcome).toEqual(
    at.has("free") ? { kind: "exited" } : { kind: "unusable", detail: expect.stringContaining(permissions) },
  );
});

test("a level that Claude Code would quietly swap for another is refused", async () => {
  const at = await stage("claude");
  userSettings(at, { permissions: { disableAutoMode: "disable" } });
  const { outcome } = await at.run([], { permissions: "auto" });
  expect(outcome).toEqual({ kind: "unusable", detail: expect.stringContaining("permissions: auto") });
});

test("the agent's own skills are offered, and the user's only when asked for", async () => {
  const at = await stage("claude");
  const own = join(at.workspace, "agents", "alice", ".claude", "skills");
  put(join(at.home, ".claude", "skills", "baking", "SKILL.md"), skill("baking"));
  put(join(own, "manual", "SKILL.md"), skill("manual", "disable-model-invocation: true\n"));
  put(join(own, "knots", "SKILL.md"), skill("knots"));
  const { requests } = await at.run([tool("Skill", { skill: "knots" })]);
  expect(requests[0].raw.match(/all about \w+/g)).toEqual(["all about knots"]);
  expect(requests[1].raw).toContain("The way of knots.");

  expect((await at.run([], { uses: ["skills"] })).requests[0].raw).toContain("all about baking");
});

test("the user's MCP servers are there only when asked for", async () => {
  const at = await stage("claude");
  const server = at.otherServer;
  put(join(at.home, ".claude.json"), { mcpServers: { one: server, two: server, barred: server } });
  userSettings(at, { permissions: { deny: ["mcp__barred"] } });
  const reached = async (changes) => {
    const { requests } = await at.run(
      ["one", "two", "barred"].map((name) => mcp("look_up", {}, name)),
      changes,
    );
    return requests.slice(1).map(({ results }) => results[0] === LOOKED_UP);
  };

  expect(await reached({})).toEqual([false, false, false]);
  expect(await reached({ uses: ["mcp:two"] })).toEqual([false, true, false]);
  expect(await reached({ uses: ["mcp"] })).toEqual([true, true, false]);
  expect(await reached({ uses: ["mcp"], permissions: "read-only" })).toEqual([false, false, false]);
});
