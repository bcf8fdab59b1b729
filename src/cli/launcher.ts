// `dist/rounds.cjs`. It starts `dist/main.cjs`, from the code that the build compiled if the same Node did the build.
// It never writes, so the package's folder may be read-only.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

export const cachePath = join(import.meta.dirname, `main-${process.version}-${process.platform}-${process.arch}.v8`);

/** Each call of `main` carries out the command line in `process.argv`, with modules of its own. */
export function load(): { script: Script; main(): void } {
  const filename = join(import.meta.dirname, "main.cjs");
  const source = readFileSync(filename, "latin1");
  const script = new Script(source, {
    filename,
    cachedData: existsSync(cachePath) ? readFileSync(cachePath) : undefined,
  });
  const bundle = script.runInThisContext();
  return { script, main: () => bundle(require, import.meta.dirname) };
}

if (require.main === module) load().main();
