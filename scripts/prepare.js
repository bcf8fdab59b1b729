// npm's `prepare`. For `npm install --global git+…`, npm runs it in a clone that has none of the dependencies.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const { npm_config_global: isGlobal, npm_config_install_links: copies } = process.env;

if (isGlobal === "true" && copies !== "true" && /[\\/]_cacache[\\/]tmp[\\/]git-clone/.test(root)) {
  console.error("npm would leave a link to a clone that it then deletes. Run the same command with --install-links.");
  process.exit(1);
}
if (!existsSync(`${root}node_modules/esbuild`)) {
  // The outer npm's settings are in the environment, and would make this install a global one too.
  const here = ["--global=false", "--location=project", `--prefix=${root}`];
  const args = ["ci", ...here, "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync("npm", args, { cwd: root, stdio: ["ignore", "ignore", "inherit"] });
}
await import("./build.js");
