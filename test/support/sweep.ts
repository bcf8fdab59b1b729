// How far the tests that try many cases go. `npm test` takes a sample, and ROUNDS_TEST_THOROUGH=1, as in CI, takes all.

/** The step of a loop over every case. */
export const STRIDE = process.env.ROUNDS_TEST_THOROUGH ? 1 : 5;

/** Options for fast-check. `SEED` and `RUNS` in the environment make a wider search. */
export const seeded = (runs, seed = 1) => ({
  seed: Number(process.env.SEED ?? seed),
  numRuns: Number(process.env.RUNS ?? Math.ceil(runs / STRIDE)),
});
