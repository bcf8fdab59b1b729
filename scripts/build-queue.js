import { build } from "esbuild";
import { rawText } from "./raw-text.js";

/** Bundles `rounds worker` and `rounds run --queue`, with BullMQ inside. A single machine never loads it. */
export function buildQueue(common) {
  return build({
    ...common,
    plugins: [rawText],
    entryPoints: { queue: "src/cli/on-queue.ts" },
    define: { "import.meta.dirname": "__dirname" },
    // BullMQ's ES build calls `require` for these, and does without them.
    external: ["msgpackr-extract"],
    // BullMQ tells some errors apart by the names of their classes.
    keepNames: true,
  });
}
