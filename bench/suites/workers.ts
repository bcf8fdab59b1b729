// Whether work spreads over workers. The agents sleep, so that one machine can stand in for four.

import { REPORT, script } from "../../test/support/project.ts";
import { farm } from "../../test/worker/farm.ts";
import { cleanUp } from "../lib/lifetime.ts";
import { atLeast, figure, type Options, printTable } from "../lib/table.ts";
import { AGENTS, taskMessage, writeMessages } from "../lib/workspace.ts";

export default async function workers({ quick }: Options): Promise<void> {
  const [tasks, sleep] = quick ? [4, 3] : [12, 10];
  const [one, four] = [await timeRun(1, tasks, sleep), await timeRun(4, tasks, sleep)];
  printTable([
    {
      Figure: `Four workers against one: ${tasks} tasks with a check, whose agents sleep ${sleep} s`,
      ...atLeast(one / four, 3.5, "×"),
      Detail: `${figure(one, " s")} with one, ${figure(four, " s")} with four`,
    },
    {
      Figure: "What a task takes beyond its agent's sleep, with one worker",
      Measured: figure((one / tasks - sleep) * 1000, " ms"),
      Detail: "two jobs, their pushes and fetches, the agent's `rounds send`, and the landing",
    },
  ]);
}

/** In seconds, from the start of `rounds run` to its exit. */
async function timeRun(count: number, tasks: number, sleep: number): Promise<number> {
  const agent = script(`sleep ${sleep}; echo "$WORKER" > "$ROUNDS_TASK"; ${REPORT}`);
  const f = await farm({
    agents: Object.fromEntries(AGENTS.map((name) => [name, agent])),
    config: { checks: { test: "ls T-*" }, gates: ["check:test"] },
  });
  writeMessages(f, tasks, taskMessage);
  await Promise.all(Array.from({ length: count }, (_, n) => f.worker(`worker-${n + 1}`)));
  const start = performance.now();
  await f.run();
  const seconds = (performance.now() - start) / 1000;
  const [landed, used] = [await f.landings(), new Set(f.ends().map(({ worker }) => worker))];
  if (landed.length !== tasks || new Set(landed).size !== tasks || used.size !== count)
    throw new Error(`${used.size} of ${count} workers landed ${landed.join(", ")}.`);
  await cleanUp();
  return seconds;
}
