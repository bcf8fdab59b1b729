import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { allows } from "../../src/providers/acp/permission.ts";
import { Updates } from "../../src/providers/acp/updates.ts";
import { scratchFolder } from "../support/scratch.ts";

function rulesAt(level) {
  const cwd = scratchFolder("rounds-acp-");
  const workspace = join(cwd, "system-agents");
  mkdirSync(workspace);
  symlinkSync(workspace, join(cwd, "link"));
  const commands = { lines: [], patterns: level === "edit" ? ["npm test *"] : [] };
  return { level, cwd, readable: [], protect: [workspace], commands, web: false, servers: [] };
}

const on = (kind, path) => ({ kind, locations: [{ path }] });
const run = (command) => ({ kind: "execute", rawInput: { command } });
const [ALL, WRITERS, BYPASS] = [["read-only", "edit", "bypass"], ["edit", "bypass"], ["bypass"]];

test.each([
  [on("read", "a.txt"), ALL],
  [on("read", "../a.txt"), BYPASS],
  [on("edit", "src/new.txt"), WRITERS],
  [on("edit", ".git/config"), BYPASS],
  [on("delete", "../a.txt"), BYPASS],
  [on("edit", "link/board.yaml"), []],
  [{ kind: "edit" }, BYPASS],
  [run("npm test -- one"), WRITERS],
  [run("npm test; touch a"), BYPASS],
  [run("rounds end-turn --summary 'Two\nlines'"), ALL],
  [run("rounds land"), BYPASS],
  [{ kind: "execute", title: "git status" }, ALL],
  [{ kind: "fetch" }, BYPASS],
  [{ kind: "switch_mode" }, []],
  [{ title: "mcp__rounds__end_turn" }, ALL],
  [{ title: "end_turn (rounds MCP Server)" }, ALL],
  [{ title: "roundsman_send" }, BYPASS],
])("%j is allowed under %j", (call, levels) => {
  expect(ALL.filter((level) => allows(rulesAt(level), call))).toEqual(levels);
});

test.each([
  [run("ls -la"), false],
  [run("npm test"), false],
  [run("make install"), true],
  [on("edit", "system-agents/board.yaml"), true],
])("an agent that does %j without asking is stopped: %s", (call, stopped) => {
  const events = [];
  const rules = rulesAt("edit");
  const updates = new Updates({ title: "agent", cwd: rules.cwd, rules }, (event) => events.push(event));
  updates.take({ sessionUpdate: "tool_call", toolCallId: "1", status: "in_progress", ...call });
  updates.take({ sessionUpdate: "tool_call_update", toolCallId: "1", status: "completed" });
  expect(events.map(({ kind }) => kind)).toEqual(["tool-call", "tool-result", ...(stopped ? ["fatal"] : [])]);
});
