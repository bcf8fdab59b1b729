import { readFileSync } from "node:fs";

/** An esbuild plugin for `import text from "./file?raw"`, as the test runner has it. */
export const rawText = {
  name: "raw-text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.(md|js)$/ }, ({ path, suffix }) =>
      suffix === "?raw" ? { contents: readFileSync(path), loader: "text" } : undefined,
    );
  },
};
