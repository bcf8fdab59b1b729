import { expect, test } from "vitest";
import { author, briefings, FIRST_TIME } from "../engine/work.ts";
import { project } from "../support/project.ts";

const WORKFLOW = `description: Write it down
isolate: false
stages: [{id: note, title: Write the note, role: alice, documents_only: true}]`;

test("in place too, a stage for documents goes back until the code is as it was", async () => {
  const alice = author(`echo note > note.md; if ${FIRST_TIME}; then echo new > a.js; else echo old > a.js; fi`);
  const p = await project({ git: true, files: { "a.js": "old\n" }, agents: { alice } });
  p.write("system-agents/bot/workflows/note.yaml", WORKFLOW);
  await p.ok("run", "Write it down", "--workflow", "note");
  expect(briefings(p, "alice")).toEqual([expect.anything(), expect.stringMatching(/nothing but documents.*> a\.js/s)]);
});
