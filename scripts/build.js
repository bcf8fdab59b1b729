// Bundles `src` into `dist`. The output is CommonJS because Node starts that faster than a module.
import { chmodSync, mkdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildPlugins } from "./build-plugins.js";
import { buildWeb } from "./build-web.js";
import { removeCodeCaches, writeCodeCache } from "./code-cache.js";
import { rawText } from "./raw-text.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = `${root}dist`;

/** Libraries that most commands never call. Each is a file of its own, loaded when an export is first used. */
const ON_DEMAND = [
  "@modelcontextprotocol/server",
  "@modelcontextprotocol/server/stdio",
  "ajv",
  "ajv/dist/2020.js",
  "chokidar",
  "diff",
  "execa",
  "log-update",
  "smol-toml",
  "yaml",
  "node:child_process",
  "node:crypto",
  "node:fs/promises",
  "node:net",
  "node:os",
  "node:readline/promises",
];

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: "node",
  target: "node20.19",
  format: "cjs",
  minify: true,
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  logLevel: "warning",
};

const isBuiltIn = (name) => name.startsWith("node:");
const chunk = (name) => `vendor/${name.replaceAll(/\W+/g, "-").replace(/^-/, "")}`;

const onDemand = {
  name: "on-demand",
  setup(bundler) {
    bundler.onResolve({ filter: /.*/, namespace: "on-demand" }, ({ path }) => ({ path, external: true }));
    bundler.onResolve({ filter: /^[^.]/, namespace: "file" }, ({ path }) =>
      ON_DEMAND.includes(path) ? { path, namespace: "on-demand" } : undefined,
    );
    bundler.onLoad({ filter: /.*/, namespace: "on-demand" }, async ({ path }) => {
      const file = isBuiltIn(path) ? path : `./${chunk(path)}.cjs`;
      const names = Object.keys(await import(path)).filter((name) => name !== "default");
      const getters = names.map((name) => `get ${JSON.stringify(name)}() { return load()[${JSON.stringify(name)}]; }`);
      return { contents: `let m; const load = () => (m ??= require("${file}")); module.exports = {${getters}};` };
    });
  },
};

const product = { ...common, define: { "import.meta.dirname": "__dirname" }, plugins: [onDemand, rawText] };

mkdirSync(dist, { recursive: true });
removeCodeCaches(dist);
await Promise.all([
  buildWeb(common),
  buildPlugins(common),
  build({ ...common, entryPoints: ON_DEMAND.filter((n) => !isBuiltIn(n)).map((n) => ({ in: n, out: chunk(n) })) }),
  // The launcher compiles it as a bare script, which has no `import()`.
  build({ ...product, entryPoints: { main: "src/cli/main.ts" }, supported: { "dynamic-import": false } }),
  build({
    ...product,
    entryPoints: {
      rounds: "src/cli/launcher.ts",
      watchdog: "src/providers/process/watchdog-main.ts",
      "command-hook": "src/providers/command-hook.ts",
      "protect-hook": "src/providers/protect-hook.ts",
    },
    banner: { js: "#!/usr/bin/env node" },
  }),
]);
chmodSync(`${dist}/rounds.cjs`, 0o755);
writeCodeCache();
