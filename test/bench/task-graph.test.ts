import { expect, test } from "vitest";
import { greedyMakespan } from "../../bench/lib/task-graph.ts";

test.each([
  ["agents work side by side", ["a 3", "b 2"], 3],
  ["an agent does one thing at a time", ["a 3", "a 2"], 5],
  ["a task waits for its last dependency", ["a 3", "b 1", "c 1 0 1"], 4],
  ["an agent takes a later task while its first is not ready", ["a 2", "b 1 0", "b 2"], 3],
])("in the ideal schedule %s", (_, lines, seconds) => {
  const jobs = lines.map((line, n) => {
    const [agent, length, ...needs] = line.split(" ");
    return { id: String(n), agent, seconds: Number(length), needs };
  });
  expect(greedyMakespan(jobs)).toBe(seconds);
});
