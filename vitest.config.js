import { defineConfig } from "vitest/config";

const shared = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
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
