import { homedir } from "node:os";
import { join } from "node:path";

/** Where this user's tools keep their files. `cache` and `config` are the platform's, which on macOS are not XDG's. */
export function toolFolders() {
  const { env } = process;
  const home = homedir();
  const onMac = process.platform === "darwin";
  const xdgCache = env.XDG_CACHE_HOME || join(home, ".cache");
  const xdgConfig = env.XDG_CONFIG_HOME || join(home, ".config");
  const config = onMac ? join(home, "Library/Application Support") : xdgConfig;
  return {
    home,
    xdgCache,
    xdgConfig,
    config,
    cache: onMac ? join(home, "Library/Caches") : xdgCache,
    data: env.XDG_DATA_HOME || join(home, ".local/share"),
    cargo: env.CARGO_HOME || join(home, ".cargo"),
    pnpm: join(onMac && !env.XDG_CONFIG_HOME ? join(home, "Library/Preferences") : xdgConfig, "pnpm"),
    goEnv: env.GOENV || join(config, "go/env"),
  };
}

export const npmrcPath = (): string =>
  process.env.npm_config_userconfig ?? process.env.NPM_CONFIG_USERCONFIG ?? join(homedir(), ".npmrc");
