import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { demoProject } from "./demo-project.ts";

test("the demo shows a failed check, a review and parallel work, and lands a program that runs", async () => {
  const p = await project({ init: false });
  const said = await p.ok("demo");

  expect(said).toMatch(/^The two agents of this demo are scripted, and no model is called/);
  expect(said).toMatch(/T-002 check:test failed.*T-002 check:test passed/s);
  expect(said).toContain("T-003 review:bob passed");
  expect(said).toMatch(/Merged into main.*^the +###$/ms);

  const events = readFileSync(join(demoProject(p), "system-agents/bot/journal.jsonl"), "utf8")
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line).events);
  const turns = events.map(({ kind }) => ({ "turn-started": "(", "turn-ended": ")" })[kind]).join("");
  expect(turns, "two turns are open at once").toContain("((");

  expect(readdirSync(p.path)).toEqual([]);
  expect(existsSync(join(p.home, ".config/rounds"))).toBe(false);
});
