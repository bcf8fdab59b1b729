import { atMost, figure, type Options, printTable } from "../lib/table.ts";
import { timeProcess } from "../lib/timing.ts";
import { rounds, sizedProject, taskMessage, writeMessages } from "../lib/workspace.ts";

export default async function commands({ quick }: Options): Promise<void> {
  const rows = [];
  for (const [tasks, messages, target] of [
    [10, 100, 3],
    [1000, 10_000, 7],
  ]) {
    const p = await sizedProject({ tasks, messages });
    const time = (args: string[], before?: () => void): void => {
      const { ms, ratio } = timeProcess(p, rounds(...args), quick ? 3 : 21, before);
      const Size = `${figure(tasks)} tasks, ${figure(messages)} messages`;
      rows.push({ Size, Command: `\`${args[0]}\``, Time: figure(ms, " ms"), ...atMost(ratio, target, "×") });
    };
    time(["status"]);
    time(["board"]);
    time(["send", "--subject", "Hello"]);
    time(["task", "add", "One more"]);
    time(["bot"], () => writeMessages(p, 10, taskMessage));
  }
  printTable(rows);
}
