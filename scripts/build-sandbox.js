import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const JAVA_AGENT = "node_modules/@anthropic-ai/sandbox-runtime/vendor/java-proxy-agent/srt-proxy-agent.jar";

/** The program that starts the sandbox, the library's helper that points a JVM at its proxy, and the file tools' hook. */
export async function buildSandbox(options) {
  const root = options.absWorkingDir;
  copyFileSync(join(root, JAVA_AGENT), join(root, "dist", "sandbox-proxy.jar"));
  await build({
    ...options,
    entryPoints: { sandbox: "src/system/sandbox/sandbox-main.ts", "file-hook": "src/providers/claude/file-hook.ts" },
    // The library looks for its own folder as it loads.
    define: { "import.meta.dirname": "__dirname", "import.meta.url": "ownUrl" },
    banner: { js: 'const ownUrl = require("node:url").pathToFileURL(__filename).href;' },
  });
}
