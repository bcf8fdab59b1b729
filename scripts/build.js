// Bundles `src` into `dist`. The output is CommonJS because Node starts that faster than a module.
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildPlugins } from "./build-plugins.js";
import { buildQueue } from "./build-queue.js";
import { buildSandbox } from "./build-sandbox.js";
import { buildWeb } from "./build-web.js";
import { removeCodeCaches, writeCodeCache } from "./code-cache.js";
import { rawText } from "./raw-text.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = `${root}dist`;

/** These share most of their code, so they are one file. */
const MCP = ["@modelcontextprotocol/server", "@modelcontextprotocol/server/stdio"];

/** Libraries that most commands never call. Each is a file of its own, loaded when an export is first used. */
const ON_DEMAND = [
  ...MCP,
  "@rgrove/parse-xml",
  "ajv",
  "ajv/dist/2020.js",
  "chokidar",
  "date-fns/parse",
  "diff",
  "log-update",
  "markdown-it",
  "smol-toml",
  "yaml",
  "node:child_process",
  "node:crypto",
  "node:fs/promises",
  "node:net",
  "node:os",
  "node:readline/promises",
  "node:timers/promises",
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
const hasOwnFile = (name) => !isBuiltIn(name) && !MCP.includes(name);
const chunk = (name) => `vendor/${(MCP.includes(name) ? "mcp" : name).replaceAll(/\W+/g, "-").replace(/^-/, "")}`;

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
      if (names.length === 0) return { contents: `module.exports = (...args) => require("${file}").default(...args);` };
      const getters = names.map((name) => `get ${JSON.stringify(name)}() { return load()[${JSON.stringify(name)}]; }`);
      return { contents: `let m; const load = () => (m ??= require("${file}")); module.exports = {${getters}};` };
    });
  },
};

const product = { ...common, define: { "import.meta.dirname": "__dirname" }, plugins: [onDemand, rawText] };

/** Leaves out the commands that the launcher never starts from this bundle. */
const onlyCommands = (names) => ({
  name: "only-commands",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/commands\// }, ({ path }) =>
      names.includes(basename(path, ".ts")) ? undefined : { path, external: true },
    );
  },
});

/** The launcher compiles this as a bare script, whose value is a function and which has no `import()`. */
async function buildCommands(name, ...plugins) {
  const { outputFiles } = await build({
    ...product,
    entryPoints: { [name]: "src/cli/main.ts" },
    plugins: [...plugins, ...product.plugins],
    banner: { js: "(function (require, __dirname) {" },
    footer: { js: "})" },
    // Without templates, only regular expressions are left with characters beyond ASCII.
    supported: { "dynamic-import": false, "template-literal": false },
    write: false,
  });
  writeFileSync(outputFiles[0].path, inAscii(outputFiles[0].text));
}

/** One wider character would double the string that every command has to read. */
const inAscii = (code) =>
  code.replace(/\\[ -~]|\\?([\x80-\uffff])/g, (found, wide) =>
    wide ? `\\u${wide.charCodeAt(0).toString(16).padStart(4, "0")}` : found,
  );

mkdirSync(dist, { recursive: true });
removeCodeCaches(dist);
await build({
  ...product,
  entryPoints: {
    rounds: "src/cli/launcher.ts",
    watchdog: "src/system/process/watchdog-main.ts",
    "command-hook": "src/providers/access/command-hook.ts",
    "protect-hook": "src/providers/access/protect-hook.ts",
  },
  banner: { js: "#!/usr/bin/env node" },
});
const { EVERYDAY } = createRequire(import.meta.url)("../dist/rounds.cjs");
await Promise.all([
  buildWeb(common),
  buildQueue(common),
  buildSandbox(common),
  buildPlugins(common),
  build({ ...common, entryPoints: ON_DEMAND.filter(hasOwnFile).map((n) => ({ in: n, out: chunk(n) })) }),
  build({
    ...common,
    stdin: { contents: MCP.map((name) => `export * from "${name}";`).join("\n"), resolveDir: root },
    outdir: undefined,
    outfile: `dist/${chunk(MCP[0])}.cjs`,
  }),
  buildCommands("main"),
  buildCommands("everyday", onlyCommands(EVERYDAY)),
  build({ ...common, entryPoints: { "acp-client": "src/providers/acp/client.ts" } }),
]);
chmodSync(`${dist}/rounds.cjs`, 0o755);
writeCodeCache();
