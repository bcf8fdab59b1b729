import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { endTurn, read, say, shell, steps, tool, write } from "../support/scripted-model.ts";
import { sandboxed, sandboxTest, serve } from "../system/sandbox/support.ts";
import { put, stage } from "./stage.ts";

sandboxTest("in the sandbox any line runs, and project files that Claude Code guards can be written", async () => {
  const at = await stage("claude");
  const notes = put(join(at.root, "notes.txt"), "from elsewhere");
  const files = [".husky/pre-commit", ".npmrc", ".vscode/settings.json"];
  const { requests, denied } = await at.run(
    [
      [shell("for n in 1 2; do node -p $n*3 & wait; done"), read(notes), ...files.map((f) => write(at.path(f), "x"))],
      write(at.path(".claude/settings.json"), "{}"),
    ],
    sandboxed(at),
  );

  expect(requests[1].results.slice(0, 2)).toEqual(["3\n6", expect.stringContaining("from elsewhere")]);
  expect(files.filter(at.has)).toEqual(files);
  expect(denied).toEqual([{ call: "Write .claude/settings.json", edit: true }]);
});

sandboxTest("a plan turn reads history with any command, writes nothing, and shares the cached prefix", async () => {
  const at = await stage("claude");
  execFileSync("git", ["commit", "-qm", "The first commit", "--allow-empty"], { cwd: at.project });
  put(join(at.home, ".claude/settings.json"), { permissions: { allow: ["Bash", "Edit", "Write"] } });
  const calls = [shell("git log --oneline | head -1"), shell("node -p 1 > a"), write(at.path("b"), "x")];

  const plan = await at.run([calls], sandboxed(at, "read-only"));
  const execute = await at.run([], sandboxed(at));

  expect(plan.requests[1].results[0]).toContain("The first commit");
  expect(["a", "b"].filter(at.has)).toEqual([]);
  const prefix = ({ requests: [{ body }] }) => [body.tools, body.system.slice(1)];
  expect(prefix(plan)).toEqual(prefix(execute));
});

sandboxTest("a read-only agent's checks may write, and no other command runs", async () => {
  const at = await stage("claude");
  const checks = ["node -p 1 > coverage"];
  await at.run([[shell(checks[0]), shell("touch other")]], { ...sandboxed(at), permissions: "read-only", checks });
  expect(["coverage", "other"].filter(at.has)).toEqual(["coverage"]);
});

sandboxTest("subagents, background commands and monitors work, and stay in the sandbox", async () => {
  const at = await stage("claude");
  const touch = (name) => `touch ~/${name}; touch ${name}`;
  const main = steps(
    tool("Agent", { description: "Help", prompt: "Be the helper", run_in_background: false }),
    tool("Bash", { command: touch("background"), run_in_background: true }),
    tool("ToolSearch", { query: "select:Monitor" }),
    tool("Monitor", { description: "Watch", command: touch("monitor"), timeout_ms: 10_000 }),
    shell("until [ -e background -a -e monitor ]; do sleep 0.05; done"),
    endTurn(),
  );
  const helper = steps(shell(touch("helper")), say("helped"));

  const { outcome } = await at.run((asked) => (asked.agent ? main : helper)(asked), sandboxed(at));

  const names = ["helper", "background", "monitor"];
  expect(outcome).toEqual({ kind: "exited" });
  expect(names.filter(at.has)).toEqual(names);
  expect(names.filter((name) => existsSync(join(at.home, name)))).toEqual([]);
});

sandboxTest("only a command that `outside` names leaves the sandbox", async () => {
  const at = await stage("claude");
  put(join(at.home, ".claude/settings.json"), { sandbox: { excludedCommands: ["mkdir *"] } });
  put(at.path("make"), "#!/bin/sh\ntouch ~/$1");
  const lines = ["./make named", `./make a; node -p 1 >${at.home}/b`, `mkdir ${at.home}/c`];
  const unsandboxed = tool("Bash", { command: `node -p 1 >${at.home}/d`, dangerouslyDisableSandbox: true });

  await at.run([[...lines.map(shell), unsandboxed]], { ...sandboxed(at), outside: ["Bash(./make *)"] });

  expect(["named", "a", "b", "c", "d"].filter((name) => existsSync(join(at.home, name)))).toEqual(["named"]);
});

sandboxTest("what the sandbox refuses comes with the grant that opens it", async () => {
  const at = await stage("claude");
  const port = await serve("database");
  put(join(at.home, ".cache/other"), "");
  const calls = [shell(`curl -sS http://localhost:${port}/`), shell("mkdir -p ~/.cache/tool/v1 && echo made")];

  const { denied } = await at.run([calls], sandboxed(at));
  expect(denied.map(({ rule }) => rule)).toEqual([`Domain(localhost:${port})`, "Folder(~/.cache/tool)"]);

  const grants = { domains: [`localhost:${port}`], write: ["~/.cache/tool"] };
  expect((await at.run([calls], sandboxed(at, "sandbox", grants))).requests[1].results).toEqual(["database", "made"]);
});

test("the web can be searched, and fetched from where it is opened", async () => {
  const at = await stage("claude");
  const fetch = tool("WebFetch", { url: `http://127.0.0.1:${await serve("page")}/`, prompt: "Read it" });
  const calls = steps(tool("ToolSearch", { query: "select:WebFetch,WebSearch" }), tool("WebSearch", { query: "zod" }));
  const search = await at.run((asked) => (asked.agent ? calls(asked) : say("found")));
  const closed = await at.run([fetch]);

  expect(search.denied).toEqual([]);
  expect(search.requests.at(-1).results[0]).toContain("found");
  expect(closed.denied.map(({ rule }) => rule)).toEqual(["WebFetch(domain:127.0.0.1)"]);
});

test("a work folder gets the project's skills, and the local instructions and deny rules that git left behind", async () => {
  const at = await stage("claude");
  const cwd = join(at.root, "work");
  put(join(cwd, ".claude/skills/release/SKILL.md"), "---\nname: release\ndescription: how we release\n---\nTag it.");
  put(join(cwd, ".claude/skills/end-turn/SKILL.md"), "---\ndescription: end a rounds turn by hand\n---\n");
  put(at.path("CLAUDE.local.md"), "My database is on port 5544.");
  put(at.path(".claude/settings.local.json"), { permissions: { deny: ["Bash(node -v)"] } });

  const calls = [tool("Skill", { skill: "release" }), shell("node -v")];
  const { requests, denied } = await at.run([calls], { cwd, project: at.project, allow: ["Bash"] });

  expect(requests[0].raw).toContain("My database is on port 5544.");
  expect(requests[0].raw).not.toContain("end a rounds turn by hand");
  expect(requests[1].raw).toContain("Tag it.");
  expect(denied.map(({ call }) => call)).toEqual(["Bash node -v"]);
});

test("the project's Stop hook runs after end_turn, and can send the agent back", async () => {
  const at = await stage("claude");
  const command = "[ -e formatted ] || { echo Format it first >&2; exit 2; }";
  put(at.path(".claude/settings.json"), { hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });

  const { requests, outcome } = await at.run([endTurn(), say("Bye"), write(at.path("formatted"), ""), say("Bye")]);

  expect(requests[2].raw).toContain("Format it first");
  expect([at.has("formatted"), outcome.kind]).toEqual([true, "exited"]);
});
