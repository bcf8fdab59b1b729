// `dist/rounds.cjs`. It starts a bundle, from the code that the build compiled if the same Node did the build.
// It never writes, so the package's folder may be read-only.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

/** The modules in `commands/` that are also in `everyday.cjs`, which is smaller than `main.cjs` and starts sooner. */
export const EVERYDAY = "board bot brief end-turn inbox log memory send status task".split(" ");

export const bundleFor = (command = ""): string => (EVERYDAY.includes(command) ? "everyday" : "main");

/** Each call of `main` carries out the command line in `process.argv`, with modules of its own. */
export function load(name = "main"): { script: Script; cachePath: string; main(): void } {
  const filename = join(import.meta.dirname, `${name}.cjs`);
  const cachePath = join(import.meta.dirname, `${name}-${process.version}-${process.platform}-${process.arch}.v8`);
  const source = readFileSync(filename, "latin1");
  const script = new Script(source, {
    filename,
    cachedData: existsSync(cachePath) ? readFileSync(cachePath) : undefined,
  });
  const bundle = script.runInThisContext();
  return { script, cachePath, main: () => bundle(require, import.meta.dirname) };
}

if (require.main === module) load(bundleFor(process.argv[2])).main();
