import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { until } from "../support/project.ts";
import { REJECT_ONCE, staged } from "./stage.ts";

const CHECKS = { checks: { test: "if [ -f test.sh ]; then sh test.sh; fi" }, gates: ["check:test"] };
const FAILING_TEST = { write: { "test.sh": "grep -q dark theme.txt\n" } };

test("team-up runs to its end from no team, with a rejection at each gate, and waits for the sign-off", async () => {
  const p = await staged(
    {
      "Write the spec": {
        work: [{ write: { "notes/specs/spec.md": "1. Dark" } }],
        reviewer: REJECT_ONCE("Number 2 is missing"),
      },
      "Write the plan": {
        work: [{ result: { questions: ["Where is the theme?"] } }],
        reviewer: REJECT_ONCE("No test"),
      },
      "Find out": { work: [{ write: { "notes/research/theme.md": "theme.txt" }, body: "It is in theme.txt" }] },
      "Revise the plan": { work: [{ body: "Step 2 now edits theme.txt" }] },
      "Write the failing tests": { work: [FAILING_TEST] },
      "Make the tests pass": { work: [{ write: { "theme.txt": "light" } }, { write: { "theme.txt": "dark" } }] },
      "Clean up": {
        work: [{ write: { "theme.txt": "dark\n" } }],
        "spec-qa": REJECT_ONCE("Number 1 is unmet"),
        "quality-qa": REJECT_ONCE("It repeats itself"),
      },
      "Write the status note": {
        work: [{ write: { "test.sh": "true\n" } }, { ...FAILING_TEST, body: "Dark mode is built." }],
      },
    },
    { config: CHECKS },
  );
  const proposal = await p.begin("team-up", "Add dark mode", "--artifacts", "notes");
  expect(proposal).toMatch(/New agent planner.*New agent quality-qa.*Workflow team-up.*rounds approve R-001/s);
  expect(p.turns()).toEqual([]);

  await p.ok("run");

  const twice = (...turns) => [...turns, ...turns];
  const [work, spec, quality] = ["engineer", "spec-qa", "quality-qa"].map((name) => `${name}: Clean up and document`);
  expect(p.story()).toEqual([
    ...twice("planner: Write the spec", "reviewer: Write the spec"),
    ...twice("planner: Write the plan", "reviewer: Write the plan"),
    "researcher: Find out: Where is the theme?",
    "planner: Revise the plan",
    "engineer: Write the failing tests",
    ...twice("engineer: Make the tests pass"),
    ...[work, spec, work, spec, quality, work, spec, quality],
    ...twice("planner: Write the status note"),
  ]);
  expect(p.briefings("Write the spec")[0]).toContain("notes/specs/t-001-add-dark-mode.md");
  expect(p.briefings("Write the spec")[1]).toContain("> Number 2 is missing");
  expect(p.briefings("Revise the plan")[0]).toContain("> It is in theme.txt");
  expect(p.briefings("Write the failing tests")[0]).toContain("> Step 2 now edits theme.txt");
  expect(p.briefings("Write the status note")[1]).toMatch(/nothing but documents.*\n> test.sh/);
  expect((await p.tasks()).every(({ status }) => status === "done")).toBe(true);
  expect((await p.json("task", "show", "T-001")).task.notes).toContain("Dark mode is built.");

  expect(existsSync(p.at("theme.txt"))).toBe(false);
  await p.ok("land", "T-001", "--yes");
  expect(p.read("theme.txt")).toBe("dark\n");
  expect(p.read("notes/research/theme.md")).toBe("theme.txt");
});

test("bugfix goes on from the same stage after kill -9, and its gates hold", async () => {
  const fixes = [{ hang: true }, { write: { "theme.txt": "x" } }, { write: { "theme.txt": "dark" } }];
  const play = {
    "Reproduce it": { work: [FAILING_TEST] },
    "Mend it": { work: fixes, researcher: REJECT_ONCE("Only the symptom") },
  };
  const p = await staged(play, { config: CHECKS });
  await p.begin("bugfix", "The theme is wrong");
  const first = p.start(["run"]);
  await until(() => p.story().includes("engineer: Mend it"));
  first.kill("SIGKILL");
  await first;

  await p.ok("run", "The theme is wrong", "--workflow", "bugfix");
  const [work, review] = ["engineer: Mend it", "researcher: Mend it"];
  expect(p.story()).toEqual([
    "researcher: Find the cause",
    "engineer: Reproduce it in a test",
    work,
    work,
    work,
    review,
    work,
    review,
  ]);
  expect((await p.tasks()).map(({ status }) => status)).toEqual(["done", "done", "done", "done"]);
  expect(await p.git("show", "rounds/T-001:theme.txt")).toBe("dark");
});

test("a run starts at a later stage, with the user's own agent in a role", async () => {
  const p = await staged({});
  await p.ok("agent", "add", "alice", "--preset", "engineer", "--yes");
  await p.begin("bugfix", "The theme is wrong", "--from", "fix", "--cast", "engineer=Alice");
  await p.ok("run");
  expect(p.story()).toEqual(["alice: Mend it", "researcher: Mend it"]);
});

test("an unrelated old failure holds nothing up, and its excuse does not cover a test that the goal added", async () => {
  const excused = { already_failing: "old is no part of this" };
  const play = {
    "Reproduce it": { work: [{ write: { "t/new.sh": 'grep -q dark theme.txt || printf "not "; echo "ok - new"\n' } }] },
    "Mend it": { work: ["light", "dark"].map((theme) => ({ ...excused, write: { "theme.txt": theme } })) },
  };
  const files = {
    "t/old.sh": 'echo "not ok - old"\n',
    "run.sh": 'echo "TAP version 13"; for f in t/*.sh; do sh $f; done; echo "1..$(ls t | wc -l)"; exit 1\n',
  };
  const p = await staged(play, { files, config: { checks: { test: "sh run.sh" } } });
  await p.begin("bugfix", "The theme is wrong", "--from", "test");
  await p.ok("run");
  expect(p.briefings("Mend it")).toEqual([
    expect.any(String),
    expect.stringMatching(/the goal T-001 came back.*- new/s),
  ]);
  expect((await p.tasks())[0]).toMatchObject({ status: "done", proof: "flagged" });
  expect(await p.git("show", "rounds/T-001:theme.txt")).toBe("dark");
});
