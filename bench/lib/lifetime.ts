// Stands in for `vitest`, so that a suite can use everything in test/support. A suite counts as one test.
import { deepStrictEqual, strictEqual } from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";

const pending: (() => unknown)[] = [];

export const onTestFinished = (action: () => unknown): void => void pending.push(action);

/** Ends the processes and removes the folders made so far. The runner calls it after each suite. */
export async function cleanUp(): Promise<void> {
  for (const action of pending.splice(0).reverse()) await action();
}

const matchers = (actual: unknown) => ({
  toBe: (expected: unknown): void => strictEqual(actual, expected),
  toEqual: (expected: unknown): void => deepStrictEqual(actual, expected),
});

export const expect = Object.assign(matchers, {
  poll: (condition: () => unknown, { timeout, interval }: { timeout: number; interval: number }) => ({
    async toBeTruthy(): Promise<void> {
      for (const deadline = Date.now() + timeout; !(await condition()); await sleep(interval)) {
        if (Date.now() > deadline) throw new Error(`The condition did not hold within ${timeout} ms.`);
      }
    },
  }),
});
