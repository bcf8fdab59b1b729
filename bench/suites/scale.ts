import { cleanUp } from "../lib/lifetime.ts";
import { atMost, figure, type Options, printTable } from "../lib/table.ts";
import { median, peakMemory, runOnce, timeProcess } from "../lib/timing.ts";
import { rounds, sizedProject, taskMessage, tenNew, writeMessages } from "../lib/workspace.ts";

export default async function scale({ quick }: Options): Promise<void> {
  const tasks = quick ? 500 : 10_000;
  const large = await sizedProject({ tasks, messages: 10 * tasks });
  const Work = `\`bot\`: ${figure(tasks)} open tasks, ${figure(10 * tasks)} old messages, 10 new`;
  const { ms, ratio } = timeProcess(large, rounds("bot"), quick ? 1 : 7, () => tenNew(large));
  tenNew(large);
  const rows = [
    { Work, Time: figure(ms, " ms"), ...atMost(ratio, 35, "×") },
    { Work: "the same, peak memory", ...atMost(peakMemory(large, rounds("bot")), 300, " MB") },
  ];
  await cleanUp();

  // A fold happens once, so each run needs a workspace of its own.
  const [folds, bare] = [[], []];
  for (let run = 0; run < (quick ? 1 : 3); run++) {
    const p = await sizedProject();
    writeMessages(p, tasks, taskMessage);
    bare.push(timeProcess(p, [process.execPath, "-e", "0"], 5).ms);
    folds.push(runOnce(p, rounds("bot")).ms);
    if ((await p.tasks()).length !== tasks) throw new Error("The fold did not make every task.");
  }
  rows.push({
    Work: `\`bot\`: ${figure(tasks)} new \`task-create\` files`,
    Time: figure(median(folds), " ms"),
    ...atMost(median(folds) / median(bare), 100, "×"),
  });
  printTable(rows);
}
