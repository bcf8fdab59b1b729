import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { project } from "../../support/project.ts";
import { endTurn, scriptedModel, shell } from "../../support/scripted-model.ts";

/** The user edits `mine.md`, and a file that the agent's command made, while the model thinks. */
test.each([
  ["is not the task's", "", false],
  ["is in doubt once a command runs in the background", "sleep 0 & ", true],
])("a file that only the user edits during a turn in place %s", async (_, background, counts) => {
  const model = await scriptedModel(async ({ step }) => {
    if (step === 0) return shell(`${background}sh generate.sh`);
    await sleep(2000);
    for (const file of ["mine.md", "both.txt"]) p.write(file, "my afternoon");
    await sleep(3000);
    return endTurn({ summary: "Done", messages: [{ type: "task-done", ref: "T-001", subject: "Done" }] });
  });
  onTestFinished(model.close);
  const files = { "generate.sh": "echo hers | tee hers.txt both.txt" };
  const p = await project({ git: true, model, files, agents: { alice: { allow: ["Bash"] } } });
  await p.ok("task", "add", "Generate", "--assignee", "alice");
  await p.ok("run");
  const listed = (await p.rounds("undo", "T-001")).stdout.match(/(?<=^ {2}).*/gm);
  expect(listed).toEqual(["both.txt", "hers.txt", ...(counts ? ["mine.md"] : [])]);
});
