// A project in which each turn, and each bare `claude -p`, adds one file.
import { join } from "node:path";
import { project } from "../../test/support/project.ts";
import { endTurn, say, scriptedModel, write } from "../../test/support/scripted-model.ts";
import { onTestFinished } from "./lifetime.ts";

export const BARE_TURN = ["claude", "-p", "Add a file", "--permission-mode", "acceptEdits"];

/** The project has `size` files, no checks, and one agent, alice, who works in a worktree. */
export async function oneFileTurns(size: number, env: Record<string, string | undefined> = {}) {
  let bareTurns = 0;
  const model = await scriptedModel(({ task, briefing, step }) => {
    const folder = /^Work in (.*)\.$/m.exec(briefing)?.[1] ?? p.path;
    if (step === 0) return write(join(folder, `${task ?? `bare-${bareTurns++}`}.txt`), "done\n");
    const report = { type: "task-done", ref: task, subject: `Add a file for ${task}` };
    return task && step === 1 ? endTurn({ summary: "Done", messages: [report] }) : say("Done");
  });
  onTestFinished(model.close);
  const name = (n: number): string => `src/${n % 50}/${n % 2500}/${n}.txt`;
  const files = Object.fromEntries(Array.from({ length: size }, (_, n) => [name(n), `${n}\n`]));
  const config = { checks: {} };
  const p = await project({ agents: { alice: {} }, model, files, env, config, git: true, inPlace: false });
  return {
    p,
    async addTasks(count: number): Promise<void> {
      for (let n = 0; n < count; n++) await p.ok("task", "add", "Add a file", "--assignee", "alice");
    },
    async expectAllDone(): Promise<void> {
      if ((await p.tasks()).some(({ status }) => status !== "done")) throw new Error("A task was not done.");
    },
  };
}
