import { projectWithHistory } from "../lib/long-history.ts";
import { atMost, figure, type Options, printTable } from "../lib/table.ts";
import { timeProcess } from "../lib/timing.ts";
import { rounds, talkMessage, writeMessages } from "../lib/workspace.ts";

const WITHIN = 7;

export default async function history({ quick }: Options): Promise<void> {
  const count = quick ? 200 : 5000;
  const p = await projectWithHistory(count);
  const row = (line: string, target?: number, after = "", before?: () => void) => {
    const { ms, ratio } = timeProcess(p, rounds(...line.split(" ")), quick ? 1 : 11, before);
    const judged = target ? atMost(ratio, target, "×") : { Measured: figure(ratio, "×"), Target: "grows with history" };
    return { Command: `\`${line}\`${after}`, Time: figure(ms, " ms"), ...judged };
  };
  const reading = ["status", "board", "diff", "task show T-500", "task show T-1001", "log", "log T-500"];
  console.log(`100 agents, 1,000 open tasks with long notes in chains of 100, after ${figure(count)} rounds.\n`);
  printTable([
    ...[...reading, "inbox --as agent-1", "brief --as agent-1"].map((line) => row(line, WITHIN)),
    row("status", WITHIN, ", after a new message", () =>
      writeMessages(p, 1, (n) => ({ ...talkMessage(n), type: "task-create", from: "user" })),
    ),
    ...[`board --at ${count / 2}`, "board --all", "verify"].map((line) => row(line)),
  ]);
}
