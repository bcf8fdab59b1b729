// The built-in plugins, each a program of its own so that no command loads it, and the editors' JSON Schemas.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { compileFunction } from "node:vm";
import { build } from "esbuild";
import { rawText } from "./raw-text.js";

export async function buildPlugins(common) {
  const source = join(common.absWorkingDir, "src", "plugins");
  const dist = resolve(common.absWorkingDir, common.outdir);
  const names = readdirSync(source, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? entry.name : [],
  );
  for (const name of names) {
    const template = join(source, name, "template");
    for (const file of readdirSync(template))
      write(join(dist, "plugins", name, file), readFileSync(join(template, file)));
  }
  await Promise.all([
    build({
      ...common,
      entryPoints: Object.fromEntries(names.map((name) => [name, join(source, name, "main.ts")])),
      define: { "import.meta.dirname": "__dirname" },
      plugins: [rawText],
    }),
    writeSchemas(common, join(source, "schemas.ts"), join(dist, "schemas")),
  ]);
}

async function writeSchemas(common, entry, folder) {
  const { outputFiles } = await build({ ...common, entryPoints: [entry], plugins: [rawText], write: false });
  const module = { exports: {} };
  compileFunction(outputFiles[0].text, ["module", "require"])(module, createRequire(import.meta.url));
  for (const [name, schema] of Object.entries(module.exports.SCHEMAS))
    write(join(folder, `${name}.json`), `${JSON.stringify(schema, null, 2)}\n`);
}

function write(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
}
