import { existsSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { pauseAt, paused } from "../../engine/work.ts";
import { project, REPORT, script } from "../../support/project.ts";
import { teamInGit } from "./team.ts";

const [CONFIG, ROLE] = ["system-agents/bot/config.yaml", "system-agents/agents/alice/role.md"];

async function privateTeam(alice = {}) {
  const p = await project({ git: true, init: false });
  await p.ok("init", "--private");
  p.agent("alice", alice);
  p.config({ limits: { attempts: 7 } });
  await p.ok("task", "add", "Remember me", "--assignee", "alice");
  return p;
}

test.each([
  ["at once", async (p) => expect((await p.rounds("status")).stderr).toContain("rounds journal restore")],
  ["after a new one was made", async (p) => expect(await p.ok("init")).toContain("rounds journal restore")],
])("a private workspace that git clean took comes back whole, %s", async (_, first) => {
  const p = await privateTeam();
  const before = [p.read(CONFIG), p.read(ROLE), p.messages()];
  await p.git("clean", "-fdxq");
  await first(p);
  await p.ok("journal", "restore");
  expect([p.read(CONFIG), p.read(ROLE), p.messages()]).toEqual(before);
  expect(await p.json("verify")).toMatchObject({ ok: true, tasks: 1 });
});

test("a new workspace in place of a deleted one starts empty", async () => {
  const p = await privateTeam();
  rmSync(p.workspace, { recursive: true });
  await p.ok("init");
  expect(await p.ok("task", "add", "Fresh")).toBe("T-001 created: Fresh");
  expect(await p.ok("journal", "restore")).toContain("stays as it is");
});

test("restored during a turn, the run goes on", async () => {
  const p = await privateTeam(script(`${pauseAt("turn")}; ${REPORT}`));
  const run = p.rounds("run");
  const goOn = await paused(p, "turn");
  await p.git("clean", "-fdxq");
  await p.ok("journal", "restore");
  goOn();
  expect(await run).toMatchObject({ exitCode: 0 });
});

test("uncommitted roles and messages come back, and a role that the user deleted does not", async () => {
  const p = await teamInGit();
  for (const name of ["bob", "eve"]) p.agent(name);
  await p.ok("send", "--to", "bob", "--subject", "Hello");
  rmSync(p.at("system-agents/agents/eve"), { recursive: true });
  await p.ok("bot");
  await p.git("clean", "-fdq");
  await p.ok("bot");
  expect(await p.ok("journal", "restore")).toContain("agents/bob/role.md");
  expect(await p.ok("inbox", "--as", "bob")).toContain("Hello");
  expect(existsSync(p.at("system-agents/agents/eve"))).toBe(false);
});
