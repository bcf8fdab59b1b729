import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../../support/project.ts";

const INDEX = "system-agents/.local/journal-index.txt";

/** Its journal is long enough to be indexed, and has a line longer than is read at a time. */
async function withLongJournal() {
  const p = await project();
  const input = "Größe ".repeat(100_000);
  for (const title of ["One", "Two"])
    await p.start(["send", "--type", "task-create", "--subject", title, "--body", "-"], { input });
  await p.ok("bot");
  await p.ok("task", "update", "T-001", "--priority", "high");
  await p.ok("task", "update", "T-002", "--priority", "low");
  const history = async (id) =>
    (await p.json("log", id)).commits.map(({ events }) => events.map((e) => e.set ?? e.kind));
  return { p, history };
}

test("a task's history joins the index with what came after it, and outlives any damage to the index", async () => {
  const { p, history } = await withLongJournal();
  const whole = p.read(INDEX);
  const damages = [
    () => {},
    () => rmSync(p.at(INDEX)),
    () => p.write(INDEX, whole.slice(0, 10)),
    () => p.write(INDEX, whole.replace("T-001", "T-009").replace(/"sum":"\w/, '"sum":"x')),
  ];
  for (const damage of damages) {
    damage();
    expect(await history("T-001")).toEqual([["task-created"], [{ priority: "high" }]]);
  }
  expect(await history("T-002")).toEqual([["task-created"], [{ priority: "low" }]]);
  expect((await p.json("verify")).ok).toBe(true);
});
