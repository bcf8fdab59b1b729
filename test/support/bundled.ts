import { join } from "node:path";
import { build } from "esbuild";
import { rawText } from "../../scripts/raw-text.js";

/** Makes a program for plain Node out of a TypeScript file that imports from `src`, and gives its path. */
export async function bundled(entry, folder) {
  const outfile = join(folder, "program.cjs");
  const define = { "import.meta.dirname": "__dirname" };
  await build({ entryPoints: [entry], outfile, bundle: true, platform: "node", define, plugins: [rawText] });
  return outfile;
}
