import { BARE_TURN, oneFileTurns } from "../lib/one-file-turns.ts";
import { printTable, ratioAtMost } from "../lib/table.ts";
import { median } from "../lib/timing.ts";

export default async function largeRepository({ quick }: { quick: boolean }): Promise<void> {
  const [size, turns] = quick ? [2000, 3] : [50_000, 7];
  const { p, addTasks, expectAllDone } = await oneFileTurns(size);

  const bare: number[] = [];
  const timeBare = async (): Promise<void> => {
    const start = performance.now();
    await p.exec(BARE_TURN[0], BARE_TURN.slice(1), { reject: true });
    bare.push(performance.now() - start);
  };
  /** The time from one turn's start to the next one's, which takes in its commit, its gates and its landing. */
  const timeTurns = async (): Promise<number[]> => {
    const earlier = p.events("turn-started").length;
    await addTasks(turns + 1);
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
  await expectAllDone();

  console.log(`An isolated turn that adds one file among ${size}, against \`claude -p\`, with a scripted model.\n`);
  printTable([
    { Figure: "A later turn, until the next one starts", ...ratioAtMost(unchecked, 1.5) },
    { Figure: "The same with a check, in a second worktree", Measured: `${checked.toFixed(2)}×` },
    { Figure: "The first turn, which checks out every file", Measured: `${(first / 1000).toFixed(1)} s` },
    { Figure: "A bare turn", Measured: `${(median(bare) / 1000).toFixed(2)} s` },
  ]);
}
