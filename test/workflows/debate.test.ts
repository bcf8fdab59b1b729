import { expect, test } from "vitest";
import { staged } from "./stage.ts";

const vote = (choice) => ({ result: { choice, reason: `I like ${choice}` } });
const debate = (perspectives, options) =>
  staged(
    {
      "Frame the question": { work: [{ result: { options: ["SQLite", "Postgres"], perspectives } }] },
      "Vote: Operator": { work: [vote("Redis"), vote("Postgres")] },
      Vote: { work: [vote("SQLite")] },
    },
    options,
  );

test("without git too, a debate records the majority and the dissent", async () => {
  const p = await debate(["Builder", "Operator", "Customer"], { git: false });
  await p.begin("debate", "Which database?");
  await p.ok("run");

  const [first, , last] = p.briefings("Position");
  expect(first).toContain('"options":["SQLite","Postgres"]');
  expect(last).not.toContain("Did: Position");
  expect(p.briefings("Revision: Builder")[0]).toMatch(/Did: Position: Customer.*Did: Challenge: Operator/s);
  expect(p.briefings("Vote: Operator")).toHaveLength(2);
  const [goal] = await p.tasks();
  expect(goal.notes).toContain("Decided by 2 of 3 votes: SQLite\nDissent: Postgres (Vote: Operator): I like Postgres");
});

test("a split vote goes to the user", async () => {
  const p = await debate(["Builder", "Operator"]);
  await p.begin("debate", "Which database?");
  const { exitCode, stdout } = await p.rounds("run");
  expect([exitCode, stdout]).toEqual([
    3,
    expect.stringMatching(/The vote is split.*I like SQLite.*rounds answer R-002/s),
  ]);
  expect(p.briefings("Record the decision")).toEqual([]);

  await p.ok("answer", "R-002", "Postgres");
  await p.ok("run");
  expect(p.briefings("Record the decision")[0]).toContain("Decided by the user: Postgres\n> Dissent: SQLite");
});
