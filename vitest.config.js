import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { SlowFirst } from "./test/support/slow-first.ts";

// No test mocks a module, so the files of one worker can share what it has loaded.
const shared = { testTimeout: 120_000, hookTimeout: 120_000, isolate: false };

export default defineConfig({
  test: {
    globalSetup: ["test/support/build.ts", "test/support/codex-placeholders.ts"],
    // Tests spend much of their time waiting for processes and timeouts.
    maxWorkers: availableParallelism() + 2,
    sequence: { sequencer: SlowFirst },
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
