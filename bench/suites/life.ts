import { live } from "../../test/life/life.ts";
import { cleanUp } from "../lib/lifetime.ts";
import { atMost, type Options, printTable } from "../lib/table.ts";

const STEPS = 8;
const PROMISES = {
  lost: "a text of the user's was destroyed",
  leaked: "a planted secret can be pushed",
  "false proof": "a task is `verified` whose check fails on its tree",
  stuck: "`rounds run` does not finish after its advice is followed",
  "raw error": "a raw git error or a stack trace was shown",
};

/** `RUNS` is the number of sequences, and `SEED` the first one's seed. */
export default async function life({ quick }: Options): Promise<void> {
  const [runs, first] = [Number(process.env.RUNS ?? (quick ? 6 : 1000)), Number(process.env.SEED ?? 0)];
  const faults: string[][] = [];
  for (let seed = first; seed < first + runs; seed++) {
    const { broken, log } = await live(seed, STEPS).catch((error) => ({
      broken: [`stuck: ${error}`],
      log: error.stack,
    }));
    if (broken.length > 0) console.error(`Seed ${seed} FAILED: ${broken.join("; ")}\n${log}\n`);
    faults.push(broken);
    if (faults.length % 10 === 0) {
      const failed = faults.filter((found) => found.length > 0).length;
      console.error(`Seeds ${first} to ${seed}: ${failed} failed, ${runs - faults.length} to go.`);
    }
    await cleanUp();
  }
  printTable(
    Object.entries(PROMISES).map(([kind, words]) => ({
      [`Sequences of ${STEPS} actions in which`]: words,
      Sequences: runs,
      ...atMost(faults.filter((broken) => broken.some((fault) => fault.startsWith(kind))).length, 0),
    })),
  );
  if (faults.flat().length > 0) throw new Error("A promise was broken.");
}
