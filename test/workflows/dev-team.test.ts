import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { REJECT_ONCE, staged, verdict } from "./stage.ts";

const trials = ["Greet", "Shout", "Misspell"].map((task) => ({ task, files: ["README.md", "dist"] }));
const ADVICE = { type: "task-update", ref: "T-005", status: "pending", body: "Use one file" };

test("dev-team runs to its end, with a rejection at each gate and verdict, and delivers one branch", async () => {
  const p = await staged(
    {
      "Design it": { work: [{ write: { "docs/design.md": "one" } }, { write: { "docs/design.md": "two" } }] },
      "Write the code": { work: [{ write: { "src/greet.sh": "echo hullo\n" }, meet: "Write the tests" }] },
      "Write the tests": { work: [{ write: { "test.sh": "grep -q hello src/greet.sh\n" }, meet: "Write the code" }] },
      "Bring the code": { work: [{}, { write: { "src/greet.sh": "echo hello\n" } }], reviewer: REJECT_ONCE("Untidy") },
      "Judge it": { work: [verdict(false, "The user asked for a greeting"), verdict(true)] },
      plan: { architect: [{ message: ADVICE }] },
      "Document it": { work: [{ write: { "README.md": "Run dist/greet.sh" } }] },
      "Set the novices' tasks": { work: [{ result: { trials } }] },
      "Try: Shout": { work: [verdict(false, "No page says how"), verdict(true)] },
      Try: { work: [verdict(true)] },
    },
    {
      files: { ".gitignore": "dist\n" },
      config: {
        checks: { test: "if [ -f test.sh ]; then sh test.sh; fi", build: "mkdir -p dist && cp -r src/. dist || true" },
        gates: ["check:test"],
      },
    },
  );
  await p.begin("dev-team", "Greet the user");
  expect((await p.rounds("run")).exitCode).toBe(3);
  await p.ok("reject", "T-002", "Simpler, please");
  expect((await p.rounds("run")).exitCode).toBe(3);
  expect(p.story()).toEqual(["architect: Design it", "architect: Design it"]);
  await p.ok("approve", "T-002");
  await p.ok("run");

  const [fix, review] = ["implementer", "reviewer"].map((name) => `${name}: Bring the code and the tests together`);
  const judge = "critic: Judge it against the user's words";
  const tryOut = ["documenter: Document it", "instructor: Set the novices' tasks", "novice", "novice", "novice"];
  expect(
    p
      .story()
      .slice(4)
      .map((turn) => turn.replace(/^novice.*/, "novice")),
  ).toEqual([
    ...[fix, fix, review, fix, review, judge],
    "architect: plan",
    ...[fix, review, judge, ...tryOut],
    ...[fix, review, judge, ...tryOut],
    "architect: Deliver the branch",
  ]);
  expect(p.briefings("plan", "architect")[0]).toContain("The user asked for a greeting");
  expect(p.briefings("plan", "architect")[0]).toContain("> Untidy");
  expect(p.turns().find(({ title }) => title === "plan").files).toContain("src/greet.sh");
  expect(p.briefings("Document it")[0]).toContain("> Simpler, please");
  expect(p.briefings("Bring the code").at(-1)).toContain("Try: Shout: No page says how");

  const novices = p.turns().filter(({ agent }) => agent.startsWith("novice"));
  expect(new Set(novices.map(({ agent }) => agent)).size).toBe(6);
  for (const { files } of novices) expect(files.toSorted()).toEqual(["README.md", "dist", "dist/greet.sh"]);
  expect(existsSync(p.at("src"))).toBe(false);
  expect(await p.git("branch", "--no-merged", "rounds/T-001")).toBe("");
  expect(await p.git("show", "rounds/T-001:src/greet.sh")).toBe("echo hello");
}, 240_000);
