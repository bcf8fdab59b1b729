// npm run bench [-- suite…] [--quick]
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { cpus } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { rawText } from "../scripts/raw-text.js";

const here = import.meta.dirname;
const known = readdirSync(join(here, "suites"))
  .filter((file) => file.endsWith(".ts"))
  .map((file) => file.slice(0, -3));

const { values, positionals } = parseArgs({ allowPositionals: true, options: { quick: { type: "boolean" } } });
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no suite "${unknown}". The suites are ${known.join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${process.platform} ${process.arch}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of positionals.length > 0 ? positionals : known) {
  console.log(`\n## ${name}${values.quick ? " (quick: a trial of the suite, not a measurement)" : ""}\n`);
  const start = performance.now();
  // `life` counts faults and times nothing, so it may take the tests' short cuts.
  process.env.ROUNDS_TEST_TIMED = name === "life" ? "" : "1";
  const { suite, cleanUp } = await load(name);
  try {
    await suite({ quick: values.quick ?? false });
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  } finally {
    await cleanUp();
  }
  console.error(`(${name} took ${Math.round((performance.now() - start) / 1000)} s)`);
}
// The tests' pool of command processes would keep this one alive.
process.exit();

/** Node 20 runs no TypeScript, so a suite is bundled first. Each file keeps its own `import.meta.dirname`. */
async function load(name) {
  const ownFolder = {
    name: "own-folder",
    setup: (bundler) =>
      bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
        contents: readFileSync(path, "utf8").replaceAll("import.meta.dirname", JSON.stringify(dirname(path))),
        loader: "ts",
      })),
  };
  const outfile = join(here, "..", "dist", `bench-${name}.mjs`);
  await build({
    stdin: {
      contents: `export { default as suite } from "./suites/${name}.ts"; export { cleanUp } from "./lib/lifetime.ts";`,
      resolveDir: here,
    },
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    packages: "external",
    alias: { vitest: join(here, "lib", "lifetime.ts") },
    plugins: [ownFolder, rawText],
  });
  // The package ships all of `dist`.
  return import(pathToFileURL(outfile)).finally(() => rmSync(outfile));
}
