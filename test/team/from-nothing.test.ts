import { expect, test } from "vitest";
import { watchingRun } from "../support/pooled.ts";
import { project, until } from "../support/project.ts";
import { endTurn, write } from "../support/scripted-model.ts";
import { standInClaude } from "../support/stand-in-claude.ts";
import { staged } from "../workflows/stage.ts";

test("a goal goes from no team through a proposal that is sent back to a bugfix on a branch", async () => {
  const p = await project({ git: true, config: { checks: { test: "sh test.sh" } } });
  const model = await standInClaude(p.home, ({ agent, task, briefing, step }) => {
    const end = (message) => endTurn({ summary: "Done", messages: [{ subject: "Done", ref: task, ...message }] });
    if (agent === "recruiter") {
      const proposal = briefing.includes("Too many") ? { workflow: "bugfix" } : { workflow: "team-up" };
      return end({ type: "request", subject: "A team for the bug", body: "It needs a test.", proposal });
    }
    if (briefing.includes(`Review ${task}`)) return end({ type: "task-review", verdict: "approve" });
    const files = {
      "T-002": ["cause.md", "A typo"],
      "T-003": ["test.sh", "grep -q dark theme.txt"],
      "T-004": ["theme.txt", "dark"],
    };
    const [name, text] = files[task];
    return step === 0 ? write(`${/^Work in (\/.*)\.$/m.exec(briefing)[1]}/${name}`, text) : end({ type: "task-done" });
  });

  const first = await p.rounds("run", "The theme is wrong");
  expect(first.exitCode).toBe(3);
  expect(first.stdout).toMatch(/recruiter proposes.*New agent spec-qa.*permissions: read-only.*rounds approve R-001/s);
  expect(model.requests[0].briefing).toMatch(/## What you can propose.*- engineer: .*- bugfix: .*these checks: test/s);
  await p.ok("reject", "R-001", "Too many agents");
  expect((await p.rounds("run", "The theme is wrong")).exitCode).toBe(3);
  await p.ok("approve", "R-002");
  await p.ok("run", "The theme is wrong");

  const turns = model.requests
    .filter(({ step }) => step === 0)
    .map(({ agent, task }) => (task ? `${agent} ${task}` : agent));
  expect(turns).toEqual([
    "recruiter",
    "recruiter",
    "researcher T-002",
    "engineer T-003",
    "engineer T-004",
    "researcher T-004",
  ]);
  expect((await p.json("agent", "list")).agents.map(({ name }) => name)).toEqual([
    "engineer",
    "recruiter",
    "researcher",
  ]);
  expect(await p.git("show", "rounds/T-001:theme.txt")).toBe("dark");
  expect(await p.git("log", "--format=%s", "main")).toBe("Start");
});

test("a live run starts the work as soon as the team is approved, and a preset edited since changes nothing", async () => {
  const proposal = { agents: [{ name: "dev", preset: "engineer" }] };
  const p = await staged({ plan: { recruiter: [{ message: { type: "request", ref: "T-001", proposal } }] } });
  const stop = watchingRun(p, "Add dark mode");
  await until(() => p.events("request-opened").length);
  p.write("system-agents/agents/_presets/engineer.md", "---\npermissions: bypass\n---\nAnything goes.");
  expect(await p.ok("approve", "R-001")).toContain("T-001 goes to dev");
  await until(async () => (await p.tasks())[0].status === "done");
  expect(p.story()).toEqual(["recruiter: plan", "dev: Add dark mode"]);
  expect(p.read("system-agents/agents/dev/role.md")).not.toContain("bypass");
  await stop();
});
