import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { readOrEmpty } from "../files/files.ts";
import { isInside, realPath } from "../files/folders.ts";
import { isOnPath } from "./programs.ts";
import { npmrcPath, toolFolders } from "./tool-folders.ts";

/**
 * The download and build caches of the user's package managers: those that exist, and those of installed tools, which
 * would make them. No folder of programs or settings is among them, such as `~/.cargo` or `~/.bun/bin`.
 */
export function packageCaches(): string[] {
  const found = Object.entries(cachesByProgram()).flatMap(([program, folders]) => {
    const installed = isOnPath(program);
    return folders.filter((folder) => isAbsolute(folder) && (installed || existsSync(folder)));
  });
  return [...new Set(found.map(realPath))].filter((folder) => !isInside(folder, realPath(homedir())));
}

function cachesByProgram(): Record<string, string[]> {
  const { env } = process;
  const { home, cache, xdgCache, data, cargo, goEnv } = toolFolders();
  const npmrc = (key: string): string | undefined => settingIn(npmrcPath(), key);
  const go = (key: string): string | undefined => env[key] || settingIn(goEnv, key);
  const goPath = go("GOPATH")?.split(delimiter)[0] ?? join(home, "go");
  const pnpmHome = env.PNPM_HOME ?? join(process.platform === "darwin" ? join(home, "Library") : data, "pnpm");
  return {
    npm: [env.npm_config_cache ?? env.NPM_CONFIG_CACHE ?? npmrc("cache") ?? join(home, ".npm")],
    node: [join(cache, "node-gyp"), env.COREPACK_HOME ?? join(xdgCache, "node/corepack")],
    pnpm: [env.npm_config_store_dir ?? npmrc("store-dir") ?? join(pnpmHome, "store"), join(cache, "pnpm")],
    yarn: [
      env.YARN_CACHE_FOLDER ?? join(cache, process.platform === "darwin" ? "Yarn" : "yarn"),
      env.YARN_GLOBAL_FOLDER ?? (env.XDG_DATA_HOME ? join(data, "yarn/berry") : join(home, ".yarn/berry")),
    ],
    bun: [env.BUN_INSTALL_CACHE_DIR ?? join(env.BUN_INSTALL ?? join(home, ".bun"), "install/cache")],
    python3: [env.PIP_CACHE_DIR ?? join(cache, "pip")],
    uv: [env.UV_CACHE_DIR ?? join(xdgCache, "uv")],
    poetry: [env.POETRY_CACHE_DIR ?? join(cache, "pypoetry")],
    cargo: [join(cargo, "registry"), join(cargo, "git")],
    go: [
      go("GOMODCACHE") ?? join(goPath, "pkg/mod"),
      join(goPath, "pkg/sumdb"),
      go("GOCACHE") ?? join(cache, "go-build"),
    ],
    "golangci-lint": [join(cache, "golangci-lint")],
    deno: [env.DENO_DIR ?? join(cache, "deno")],
  };
}

/** The value of a `key=value` line. */
function settingIn(file: string, key: string): string | undefined {
  const value = new RegExp(`^\\s*${key}\\s*=\\s*"?(.+?)"?\\s*$`, "m").exec(readOrEmpty(file))?.[1];
  return value?.replace(/^~(?=\/)/, homedir());
}
