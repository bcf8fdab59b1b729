import { expect, test } from "vitest";
import { live } from "./life.ts";

/** Set `SEED` and `RUNS` to search further, or run the benchmark's suite `life`. */
const seeds = Array.from({ length: Number(process.env.RUNS ?? 2) }, (_, n) => Number(process.env.SEED ?? 2) + n);

test.each(seeds)(
  "whatever the user does beside a run, nothing is lost, leaked, falsely proved or stuck (seed %i)",
  async (seed) => {
    const { broken, log } = await live(seed, Number(process.env.STEPS ?? 4));
    expect(broken, log).toEqual([]);
  },
);
