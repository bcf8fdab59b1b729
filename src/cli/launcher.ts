// `dist/rounds.cjs`. It starts a bundle, from the code that the build compiled if the same Node did the build.
// It never writes, so the package's folder may be read-only.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

/** The commands that are also in `everyday.cjs`, which is smaller than `main.cjs` and starts sooner. */
export const EVERYDAY = "board bot brief diff end-turn inbox log memory send status task".split(" ");
/** These call most of what `run` does. */
const LIKE_RUN = "land revise run step turn undo".split(" ");

/** Loading compiled code that is never called takes time too, so commands share a cache only if they share their code. */
const cacheFor = (command: string): string =>
  EVERYDAY.includes(command) ? command : LIKE_RUN.includes(command) ? "run" : "main";

/** Each call of `main` carries out the command line in `process.argv`, with modules of its own. */
export function load(command = ""): { script: Script; cachePath: string; main(): void } {
  const filename = join(import.meta.dirname, EVERYDAY.includes(command) ? "everyday.cjs" : "main.cjs");
  const { version, platform, arch } = process;
  const cachePath = join(import.meta.dirname, `${cacheFor(command)}-${version}-${platform}-${arch}.v8`);
  const source = readFileSync(filename, "latin1");
  const script = new Script(source, {
    filename,
    cachedData: existsSync(cachePath) ? readFileSync(cachePath) : undefined,
  });
  const bundle = script.runInThisContext();
  return { script, cachePath, main: () => bundle(require, import.meta.dirname) };
}

if (require.main === module) load(process.argv[2]).main();
