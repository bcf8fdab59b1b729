import { join } from "node:path";
import { project } from "../../test/support/project.ts";
import { endTurn, say, scriptedModel, write } from "../../test/support/scripted-model.ts";
import { onTestFinished } from "../lib/lifetime.ts";
import { atMost, printTable } from "../lib/table.ts";
import { median } from "../lib/timing.ts";

export default async function largeRepository({ quick }: { quick: boolean }): Promise<void> {
  const [size, turns] = quick ? [2000, 3] : [50_000, 7];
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
  const p = await project({ agents: { alice: {} }, model, files, git: true, inPlace: false, config: { checks: {} } });

  const bare: number[] = [];
  const timeBare = async (): Promise<void> => {
    const start = performance.now();
    await p.exec("claude", ["-p", "Add a file", "--permission-mode", "acceptEdits"], { reject: true });
    bare.push(performance.now() - start);
  };
  /** The time from one turn's start to the next one's, which takes in its commit, its gates and its landing. */
  const timeTurns = async (): Promise<number[]> => {
    const earlier = p.events("turn-started").length;
    for (let n = 0; n <= turns; n++) await p.ok("task", "add", "Add a file", "--assignee", "alice");
    for (let n = 0; n < turns / 2; n++) await timeBare();
    await p.ok("run", "--leave-changes");
    for (let n = 0; n < turns / 2; n++) await timeBare();
    const starts = p.events("turn-started").map(({ turn }) => turn.startedAt);
    return starts.slice(earlier + 1).map((at, n) => at - starts[earlier + n]);
  };

  const [first = 0, ...later] = await timeTurns();
  const unchecked = median(later) / median(bare.splice(0));
  p.config({ checks: { test: "true" } });
  const checked = median((await timeTurns()).slice(1)) / median(bare);
  if ((await p.tasks()).some(({ status }) => status !== "done")) throw new Error("A task was not done.");

  console.log(`An isolated turn that adds one file among ${size}, against \`claude -p\`, with a scripted model.\n`);
  printTable([
    { Figure: "A later turn, until the next one starts", ...atMost(unchecked, 1.5, "×") },
    { Figure: "The same with a check, in a second worktree", Measured: `${checked.toFixed(2)}×` },
    { Figure: "The first turn, which checks out every file", Measured: `${(first / 1000).toFixed(1)} s` },
    { Figure: "A bare turn", Measured: `${(median(bare) / 1000).toFixed(2)} s` },
  ]);
}
