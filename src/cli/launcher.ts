// `dist/rounds.cjs`. It starts `dist/main.cjs`, from the code that the build compiled if the same Node did the build.
// It never writes, so the package's folder may be read-only.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

export const cachePath = join(import.meta.dirname, `main-${process.version}-${process.platform}-${process.arch}.v8`);

export function start(): Script {
  const filename = join(import.meta.dirname, "main.cjs");
  const source = readFileSync(filename, "latin1");
  const script = new Script(source, {
    filename,
    cachedData: existsSync(cachePath) ? readFileSync(cachePath) : undefined,
  });
  script.runInThisContext()(require, import.meta.dirname);
  return script;
}

if (require.main === module) start();
