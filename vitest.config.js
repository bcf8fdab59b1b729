import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// No test mocks a module, so the files of one worker can share what it has loaded.
const shared = { testTimeout: 120_000, hookTimeout: 120_000, isolate: false };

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
