import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { roundsWith } from "../support/pooled.ts";
import { project, REPORT, script } from "../support/project.ts";
import { endTurn } from "../support/scripted-model.ts";
import { standInClaude } from "../support/stand-in-claude.ts";

const roster = async (p) =>
  Object.fromEntries((await p.json("agent", "list")).agents.map((agent) => [agent.name, agent]));
const fault = async (p, ...args) => {
  const { exitCode, stderr } = await p.rounds("agent", ...args);
  return exitCode === 0 ? "" : stderr;
};

test("agents come from presets, Claude Code's agent files and folders of roles", async () => {
  const p = await project({
    files: {
      "auditor.md":
        "\ufeff---\r\nname: Code-Auditor\r\ndescription: Use it when: code changed\r\ntools: Read, Grep\r\nmodel: inherit\r\ncolor: red\r\n---\r\nYou audit.\r\n",
      "team/api.md": "---\nreports_to: Chief\npermissionMode: bypassPermissions\n---\nYou own the API.",
      "team/chief/role.md": "You lead.",
      "team/README.md": "Our team",
      "team/notes.txt": "",
    },
  });
  expect(await p.ok("agent", "add", "reviewer")).toContain("the preset reviewer, read-only");
  await p.ok("agent", "add", "--from", "auditor.md");
  await p.ok("agent", "add", "--from", "team");
  await p.ok("agent", "add", "web", "--preset", "engineer", "--reports-to", "chief", "--model", "haiku");
  const agents = await roster(p);
  expect(agents).toMatchObject({
    "code-auditor": { permissions: "read-only", description: "Use it when: code changed" },
    api: { reports_to: "chief", permissions: "edit" },
    web: { reports_to: "chief", model: "haiku", description: "Writes code, its tests and its docs" },
  });
  expect(agents.readme).toBeUndefined();
});

test("a folder's wider powers need a word from the user", async () => {
  const p = await project({ files: { "team/a.md": "Fine" } });
  p.write("team/b.md", "---\npermissions: bypass\n---\nB");
  expect(await fault(p, "add", "--from", "team")).toMatch(/b permissions: bypass.*--yes/s);
  const args = ["agent", "add", "--from", "team", "--yes"];
  const inSession = await roundsWith(p, { env: { ROUNDS_AGENT: "recruiter" } }, ...args);
  expect(inSession.stderr).toContain("Only the user can give an agent permissions: bypass");
  expect((await roster(p)).a).toBeUndefined();
  await p.ok("agent", "add", "--from", "team", "--yes");
  expect((await roster(p)).b.permissions).toBe("bypass");
});

test("a benched agent gets no turn until it is woken, and no turn can change the team", async () => {
  const p = await project({
    agents: { alice: script(`rounds agent bench bob 2> refused.txt; ${REPORT}`), bob: script(REPORT) },
  });
  await p.ok("task", "add", "Work", "--assignee", "alice");
  expect(await p.ok("agent", "bench", "Alice")).toContain("cannot finish without it: T-001");
  expect((await p.rounds("run")).exitCode).toBe(3);
  await p.ok("agent", "wake", "alice");
  await p.ok("run");
  expect(p.read("refused.txt")).toContain("Only the user can bench");
});

test("removing an agent needs a home for every task and review, and keeps its folder", async () => {
  const p = await project({
    agents: { top: {}, alice: { reports_to: "top" }, bob: { reports_to: "alice" }, carol: {} },
  });
  await p.ok("task", "add", "Hers", "--assignee", "alice");
  expect(await fault(p, "remove", "alice")).toContain("alice has open tasks: T-001");
  await p.ok("task", "add", "His", "--assignee", "bob", "--gate", "review:alice");
  expect(await fault(p, "remove", "alice", "--cancel")).toContain("alice is the reviewer of T-002");
  expect(await fault(p, "remove", "alice", "--to", "bob")).toContain("bob cannot review their own task");
  expect((await p.tasks())[0].assignee).toBe("alice");

  await p.ok("agent", "remove", "alice", "--to", "carol");
  expect(await p.tasks()).toMatchObject([{ assignee: "carol" }, { gates: ["review:carol"] }]);
  expect(await roster(p)).toMatchObject({ alice: { status: "retired" }, bob: { reports_to: "top" } });
  expect(await fault(p, "add", "alice")).toContain("rounds agent wake alice");
});

test("a fork has the conversation, a clone does not, and a reset drops it", async () => {
  const p = await project({ agents: { alice: { session: "preserve" } } });
  const model = await standInClaude(p.home, () => endTurn({ summary: "Read", checkpoint: "I know the word" }));
  const heard = async (name, subject = "Hello") => {
    await p.ok("send", "--to", name, "--subject", subject);
    await p.ok("run");
    return model.requests.at(-1).raw;
  };
  expect(await fault(p, "fork", "alice", "twin")).toContain("has no conversation to fork");
  expect(existsSync(p.at("system-agents/agents/twin"))).toBe(false);
  await heard("alice", "The word is quince");

  await p.ok("agent", "fork", "alice", "twin");
  await p.ok("agent", "clone", "alice", "copy");
  expect(await heard("twin", "Only for the twin")).toContain("quince");
  expect(await heard("copy")).not.toMatch(/quince|I know the word/);
  expect(await heard("alice")).not.toContain("Only for the twin");

  expect(await fault(p, "reset", "alice")).toContain("add --yes");
  await p.ok("agent", "reset", "alice", "--yes");
  expect(await heard("alice")).not.toMatch(/quince|I know the word/);
});
