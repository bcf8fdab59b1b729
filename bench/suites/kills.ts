import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { pendingFold } from "../../test/support/pending-fold.ts";
import { atMost, type Options, printTable } from "../lib/table.ts";
import { runOnce } from "../lib/timing.ts";
import { rounds } from "../lib/workspace.ts";

export default async function kills({ quick }: Options): Promise<void> {
  const p = await pendingFold(300);
  const journal = (): string => p.read("system-agents/bot/journal.jsonl");
  const before = journal();
  let { ms } = runOnce(p, rounds("bot"));
  const wanted = p.outcome();

  const runs = quick ? 10 : 200;
  let [killed, afterCommit, wrong] = [0, 0, 0];
  while (killed < runs) {
    p.reset();
    const bot = p.start(["bot"]);
    // The first half of its time goes on starting and reading.
    await sleep(ms * (0.5 + Math.random() / 2));
    bot.kill("SIGKILL");
    if ((await bot).signal !== "SIGKILL") {
      ms *= 0.98;
      continue;
    }
    killed++;
    ms *= 1.002;
    if (journal() !== before) afterCommit++;
    await p.ok("bot");
    if (!isDeepStrictEqual(p.outcome(), wanted)) wrong++;
  }
  printTable([
    {
      Work: "Reruns whose board, archive, tasks or receipts differ after `SIGKILL` at a random time",
      Kills: killed,
      "After the journal grew": afterCommit,
      ...atMost(wrong, 0),
    },
  ]);
  if (wrong > 0) throw new Error("A killed fold did not come out the same.");
}
