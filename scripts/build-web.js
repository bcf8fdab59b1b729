import { build } from "esbuild";
import { rawText } from "./raw-text.js";

/** Bundles the dashboard's server, with the page inside it. Only `rounds ui` and `rounds demo --ui` load it. */
export async function buildWeb(common) {
  const { outputFiles } = await build({
    ...common,
    entryPoints: ["src/web/page/main.tsx", "src/web/page/styles/page.css"],
    platform: "browser",
    target: ["chrome123", "firefox121", "safari17.5"],
    format: "iife",
    outExtension: {},
    legalComments: "none",
    write: false,
  });
  const [script, style] = [".js", ".css"].map((end) => outputFiles.find(({ path }) => path.endsWith(end)).text);
  await build({
    ...common,
    plugins: [rawText],
    entryPoints: { web: "src/web/serve.ts" },
    define: { "import.meta.dirname": "__dirname", PAGE: JSON.stringify({ script, style }) },
  });
}
