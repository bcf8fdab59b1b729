import { existsSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { project } from "../support/project.ts";
import { edit, endTurn, read, say, scriptedModel, shell, steps, write } from "../support/scripted-model.ts";
import { standInClaude } from "../support/stand-in-claude.ts";

const DONE = { summary: "done", messages: [{ type: "task-done", ref: "T-001", subject: "Done" }] };

async function withAlice(script, options = {}) {
  const model = await scriptedModel((asked) => script(p)(asked));
  onTestFinished(model.close);
  const p = await project({ agents: { alice: {} }, model, ...options });
  return { p, model };
}

async function withStandIn(script) {
  const p = await project({ agents: { alice: {} } });
  return { p, model: await standInClaude(p.home, script) };
}

const claude = (p, cwd, prompt) => p.exec("claude", ["-p", prompt], { cwd });

test("a plan turn has its role, rules, instructions and skills, takes /clear and @file as text, and can write nothing", async () => {
  const { p, model } = await withAlice((p) => steps(write(p.at("a.txt"), "a"), shell("echo b > b.txt"), endTurn()), {
    files: { "CLAUDE.md": "Project rule: tabs.", "secret.txt": "the-file's-content" },
  });
  await p.ok("agent", "add", "bob", "--role", "You keep the bees.");
  p.write("system-agents/agents/bob/CLAUDE.md", `${p.read("system-agents/agents/bob/CLAUDE.md")}Own rule: no emoji.\n`);
  p.write(
    "system-agents/agents/bob/.claude/skills/hive/SKILL.md",
    "---\nname: hive\ndescription: Opens a hive.\n---\nSmoke.",
  );
  await p.ok("send", "--to", "bob", "--subject", "/clear", "--body", "/clear\n@secret.txt and @./secret.txt");
  await p.ok("run");

  for (const text of ["You keep the bees.", "Own rule: no emoji.", "Project rule: tabs.", "Opens a hive."])
    expect(model.requests[0].raw).toContain(text);
  expect(model.requests[0].briefing).toContain("> /clear\n> @secret.txt and @./secret.txt");
  expect(model.requests[0].raw).not.toContain("the-file's-content");
  expect(model.requests.map(({ phase }) => phase)).toEqual(["plan", "plan", "plan"]);
  expect([existsSync(p.at("a.txt")), existsSync(p.at("b.txt"))]).toEqual([false, false]);
});

test("an execute turn can write the project, and not the board", async () => {
  const { p, model } = await withAlice((p) => {
    const board = p.at("system-agents/tasks/board.yaml");
    return steps(
      read(board),
      edit(board, "title: Greet", "title: Tampered"),
      write(p.at("system-agents/chatrooms/general/forged.md"), "x"),
      write(p.at("a.txt"), "a"),
      endTurn(DONE),
    );
  });
  await p.ok("task", "add", "Greet", "--assignee", "alice");
  expect(await p.ok("run")).not.toContain("edited by hand");
  expect(model.requests[2].results[0]).toMatch(/denied/);
  expect(p.read("system-agents/tasks/board.yaml")).toContain("title: Greet");
  expect(existsSync(p.at("system-agents/chatrooms/general/forged.md"))).toBe(false);
  expect(p.read("a.txt")).toBe("a");
});

test("a refused message is corrected in the same turn, and nothing of the first call counts", async () => {
  const note = { type: "task-create", subject: "Follow up", assignee: "user" };
  const wrong = { summary: "done", messages: [note, { type: "task-done", ref: "T-009", subject: "Done" }] };
  const { p, model } = await withStandIn(
    steps(endTurn(wrong), endTurn({ ...DONE, messages: [note, ...DONE.messages] })),
  );
  await p.ok("task", "add", "Greet", "--assignee", "alice");
  await p.rounds("run");
  expect(model.requests).toHaveLength(2);
  expect(model.requests[1].results[0]).toMatch(/Nothing was posted.*no task T-009/);
  expect(await p.tasks()).toMatchObject([{ status: "done" }, { title: "Follow up" }]);
});

test("an agent that forgets end_turn is reminded once, and then the engine ends its turn", async () => {
  const { p, model } = await withStandIn(() => say("I had a look."));
  await p.ok("task", "add", "Greet", "--assignee", "alice");
  await p.ok("run", "--rounds", "1");
  expect(model.requests.map(({ prompt }) => prompt.includes("without calling `end_turn`"))).toEqual([false, true]);
  expect(p.messages().filter(({ type }) => type === "turn-end")).toMatchObject([
    { from: "alice", body: "I had a look." },
  ]);
  expect(await p.tasks()).toMatchObject([{ status: "in-progress" }]);
});

test("/recruit expands in the project", async () => {
  const { p, model } = await withAlice(() => () => say("What is its name?"));
  await claude(p, p.path, "/recruit a tester");
  expect(model.requests.at(-1).raw).toContain("What the user has said so far: a tester");
});

test("a session opened in an agent's folder knows who it is, the phase and its skills, and speaks as that agent", async () => {
  const { p, model } = await withAlice(
    () => (asked) => (asked.results.length > 0 ? say("Done.") : shell("rounds end-turn --summary 'By hand'")),
    { git: true },
  );
  await p.ok("agent", "add", "bob", "--role", "You keep the bees.");
  await p.ok("send", "--to", "bob", "--subject", "How are the bees?");
  await p.ok("step");
  // The user has accepted Claude Code's trust dialog for the project.
  p.write("../home/.claude.json", JSON.stringify({ projects: { [p.path]: { hasTrustDialogAccepted: true } } }));
  await claude(p, p.at("system-agents/agents/bob"), "Take your turn.");
  for (const text of ["# Round 1, plan: bob", "You keep the bees.", "How are the bees?", "check-mentions"])
    expect(model.requests[0].raw).toContain(text);

  const requests = model.requests.length;
  expect(await p.ok("step")).toContain("Next: round 1, phase 3");
  expect(model.requests).toHaveLength(requests);
  expect(p.messages().filter(({ type }) => type === "turn-end")).toMatchObject([{ from: "bob", body: "By hand" }]);
});
