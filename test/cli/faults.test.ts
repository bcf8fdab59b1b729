import { expect, test } from "vitest";
import { project } from "../support/project.ts";

async function failure(p, args, exitCode = 1) {
  const ran = await p.rounds(...args);
  expect(ran.all).not.toMatch(/\bat .*:\d+|bug in rounds/);
  expect(ran.exitCode, ran.all).toBe(exitCode);
  return ran.stderr;
}

test("no claude on the PATH", async () => {
  const p = await project({ agents: { alice: {} } });
  expect(await failure(p, ["run", "Greet"])).toMatch(/^alice cannot take a turn: `claude` was not found\. Install .*$/);
  expect(await p.rounds("doctor")).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("was not found") });
});

test("no login", async () => {
  const p = await project({ agents: { alice: {} }, clis: ["claude"], loggedIn: false });
  expect(await failure(p, ["run", "Greet"])).toMatch(/^alice cannot take a turn: Claude Code is not logged in\. .*$/);
  expect(p.events("turn-started")).toEqual([]);
});

test("a typo in a role", async () => {
  const p = await project({ agents: { bob: { description: "Tests", provider: "claud" } } });
  expect(await failure(p, ["run"])).toBe('agents/bob/role.md:3: provider "claud" is not known. Did you mean "claude"?');
});

test("a typo in the config", async () => {
  const p = await project({ config: "limits:\n  turn: 5\n" });
  expect(await failure(p, ["status"])).toMatch(/^bot\/config.yaml:2: .*Did you mean "turns"\?$/);
});

test("no workspace", async () => {
  const p = await project({ init: false });
  for (const command of ["run", "status", "board"])
    expect(await failure(p, [command])).toMatch(/^There is no workspace.*rounds init$/);
  expect(await failure(p, ["board", "--workspace", "elsewhere"])).toContain("elsewhere is not a workspace");
});

test.each([
  [["stauts"], 2, "Did you mean status?"],
  [["task", "list"], 2, "rounds board lists the tasks"],
  [["help", "task", "ad"], 2, "unknown command 'ad'"],
  [["send", "--subject", "Hi", "--assignee", "alice"], 2, "--set KEY=VALUE"],
  [["run", "--parallel", "two"], 2, "Give a whole number"],
  [["run", "--until", "soon"], 2, "such as 07:30"],
  [["run", "--file", "missing.md"], 1, "missing.md is not there"],
  [["run", "T-9"], 1, "There is no task T-009"],
  [["send", "--subject", "Hi", "--to", "alcie"], 1, 'Did you mean "alice"?'],
  [["send", "--subject", "Hi", "--set", "priority"], 2, "KEY=VALUE"],
  [["send", "--subject", "Hi", "--attach", "missing.png"], 1, "missing.png is not a file"],
  [["task", "add", "Greet", "--gate", "check:test"], 1, "test"],
  [["task", "update", "T-001"], 2, "Nothing to change"],
  [["task", "show", "T-001"], 1, "There is no task T-001"],
  [["end-turn"], 2, "--as NAME"],
  [["brief", "--as", "bob"], 1, 'There is no agent "bob"'],
  [["inbox", "--room", "genral"], 1, 'Did you mean "general"?'],
  [["board", "--at", "7"], 1, "There is no round 7 yet"],
  [["log", "alice"], 1, "alice has not had a turn yet"],
  [["approve", "R-001"], 1, "no open request R-001"],
])("%j ends with %i and says %s", async (args, exitCode, text) => {
  const p = await project({ agents: { alice: {} } });
  expect(await failure(p, args, exitCode)).toContain(text);
  expect(p.messages()).toEqual([]);
});

test("help reaches a subcommand", async () => {
  const p = await project({ init: false });
  expect(await p.ok("help", "task", "add")).toContain("--depends-on");
  expect(await p.ok("help")).toContain("Run the team:");
});
