// `dist/rounds.cjs`. It starts a bundle, from the code that the build compiled if the same Node did the build.
// It never writes, so the package's folder may be read-only.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

/** The commands that are also in `everyday.cjs`, which is smaller than `main.cjs` and starts sooner. */
export const EVERYDAY = "board bot brief diff end-turn inbox log memory send status task".split(" ");
/** These call most of what `run` does. */
const LIKE_RUN = "land revise run step turn undo".split(" ");
/** These set up every command. */
const HELP = ["", "help", "--help", "-h"];

/** Settings are parsed with this library, and compiling it takes longer than parsing them. */
const YAML = "./vendor/yaml.cjs";

interface Compiled {
  script: Script;
  cachePath: string;
}

/** Loading compiled code that is never called takes time too, so commands share a cache only if they share their code. */
function cacheFor(command: string): string {
  if (EVERYDAY.includes(command)) return command;
  if (LIKE_RUN.includes(command)) return "run";
  return HELP.includes(command) ? "help" : "main";
}

function compile(source: string, filename: string, cache: string): Compiled {
  const { version, platform, arch } = process;
  const cachePath = join(import.meta.dirname, `${cache}-${version}-${platform}-${arch}.v8`);
  const cachedData = existsSync(cachePath) ? readFileSync(cachePath) : undefined;
  return { script: new Script(source, { filename, cachedData }), cachePath };
}

/**
 * Each call of `main` carries out the command line in `process.argv`, with modules of its own. `compiled` has the
 * bundle, and the YAML library once that has been used.
 */
export function load(command = ""): { compiled: Compiled[]; main(): void } {
  const filename = join(import.meta.dirname, EVERYDAY.includes(command) ? "everyday.cjs" : "main.cjs");
  const bundle = compile(readFileSync(filename, "latin1"), filename, cacheFor(command));
  const compiled = [bundle];
  let yaml: object | undefined;
  const loadYaml = (): object => {
    const path = join(import.meta.dirname, YAML);
    const library = compile(`(function (exports, require, module) {${readFileSync(path, "utf8")}\n})`, path, "yaml");
    compiled.push(library);
    const loaded = { exports: {} };
    library.script.runInThisContext()(loaded.exports, require, loaded);
    return loaded.exports;
  };
  const requireCompiled = (name: string): unknown => {
    if (name !== YAML) return require(name);
    yaml ??= loadYaml();
    return yaml;
  };
  const start = bundle.script.runInThisContext();
  return { compiled, main: () => start(requireCompiled, import.meta.dirname) };
}

if (require.main === module) load(process.argv[2]).main();
