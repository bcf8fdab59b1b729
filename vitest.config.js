import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// The cost of starting a process grows with the heap of the worker that starts it.
const execArgv = ["--max-semi-space-size=4", "--single-threaded-gc"];
// No test mocks a module, so the files of one worker can share what it has loaded.
const shared = { testTimeout: 120_000, hookTimeout: 120_000, isolate: false, execArgv };

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    // Tests spend much of their time waiting for processes and the disk.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        test: {
          ...shared,
          name: "quick",
          include: ["test/**/*.test.ts"],
          exclude: ["**/node_modules/**", "**/*.full.test.ts"],
        },
      },
      { test: { ...shared, name: "full", include: ["test/**/*.full.test.ts"], exclude: ["**/node_modules/**"] } },
    ],
  },
});
