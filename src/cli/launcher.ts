// `dist/rounds.cjs`. It starts a bundle, from the code that the build compiled if the same Node did the build.
// It never writes, so the package's folder may be read-only.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

/** The modules in `commands/` that are also in `everyday.cjs`, which is smaller than `main.cjs` and starts sooner. */
export const EVERYDAY = "board bot brief end-turn inbox log memory send status task".split(" ");

/** Each call of `main` carries out the command line in `process.argv`, with modules of its own. */
export function load(command = ""): { script: Script; cachePath: string; main(): void } {
  // An everyday command has a cache of its own, as loading code that it never calls would be a tenth of its time.
  const [bundleName, cacheName] = EVERYDAY.includes(command) ? ["everyday", command] : ["main", "main"];
  const filename = join(import.meta.dirname, `${bundleName}.cjs`);
  const cachePath = join(import.meta.dirname, `${cacheName}-${process.version}-${process.platform}-${process.arch}.v8`);
  const source = readFileSync(filename, "latin1");
  const script = new Script(source, {
    filename,
    cachedData: existsSync(cachePath) ? readFileSync(cachePath) : undefined,
  });
  const bundle = script.runInThisContext();
  return { script, cachePath, main: () => bundle(require, import.meta.dirname) };
}

if (require.main === module) load(process.argv[2]).main();
