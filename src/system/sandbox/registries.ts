import { join } from "node:path";
import { readOrEmpty } from "../files/files.ts";
import { upFrom } from "../files/folders.ts";
import { npmrcPath, toolFolders } from "./tool-folders.ts";

/** What the tools use when nothing is set, and what lockfiles name even when a mirror is. */
const PUBLIC_REGISTRIES = `registry.npmjs.org registry.yarnpkg.com repo.yarnpkg.com nodejs.org pypi.org
  files.pythonhosted.org index.crates.io static.crates.io proxy.golang.org sum.golang.org`.split(/\s+/);

const REGISTRY_VARIABLE =
  /^((npm_config|yarn|bun_config|corepack)_.*registry(_server)?|(pip|uv)_.*(index|index_url|find_links)|cargo_registries_.*_index|go(proxy|sumdb))$/i;

/** A line that names a registry, in a file that holds other addresses too, with the lines that continue it. */
const REGISTRY_SETTING =
  /^[^#;\n=]*?(registry|index[-_]url|find[-_]links|GOPROXY|GOSUMDB|^-i ).*(\n[ \t]+"?http.*)*/gim;
/** A TOML table that is about registries. */
const REGISTRY_TABLE =
  /^\[+(tool\.(uv\.index|poetry\.source|pdm\.source)|index|source|registries|install\.(scopes|registry))\b.*(\n(?!\[).*)*/gm;

const PROJECT_FILES =
  `.npmrc .yarnrc .yarnrc.yml pnpm-workspace.yaml bunfig.toml uv.toml pyproject.toml requirements.txt
  Pipfile .cargo/config.toml .cargo/config`.split(/\s+/);

/** The hosts of the package registries that the files in a project's folder, or above it, name. */
export const projectRegistries = (project: string): string[] =>
  hostsInFiles(upFrom(project).flatMap((folder) => PROJECT_FILES.map((name) => join(folder, name))));

/** The public registries, those that the user's tools are set to, and a project's `own`. A port is given if unusual. */
export function registryHosts(own: string[]): string[] {
  const variables = Object.entries(process.env).flatMap(([name, value = ""]) =>
    isRegistryVariable(name) ? hostsIn(value) : [],
  );
  return [...new Set([...PUBLIC_REGISTRIES, ...variables, ...hostsInFiles(userFiles()), ...own])];
}

export const isRegistryVariable = (name: string): boolean => REGISTRY_VARIABLE.test(name);

function userFiles(): string[] {
  const { env } = process;
  const { home, config, xdgConfig, cargo, pnpm, goEnv } = toolFolders();
  return [
    ...[npmrcPath(), env.NPM_CONFIG_GLOBALCONFIG, env.PIP_CONFIG_FILE, env.UV_CONFIG_FILE].flatMap(
      (path) => path ?? [],
    ),
    ...[".npmrc", ".yarnrc", ".yarnrc.yml", ".bunfig.toml", ".pip/pip.conf"].map((name) => join(home, name)),
    ...[".bunfig.toml", "pip/pip.conf", "uv/uv.toml"].map((name) => join(xdgConfig, name)),
    ...[join(config, "pip/pip.conf"), join(pnpm, "rc"), goEnv],
    ...[join(cargo, "config.toml"), join(cargo, "config"), join(process.execPath, "../../etc/npmrc")],
    ...["/etc/npmrc", "/etc/pip.conf", "/etc/xdg/pip/pip.conf", "/etc/uv/uv.toml"],
  ];
}

function hostsInFiles(files: string[]): string[] {
  return files.flatMap((file) => {
    const text = readOrEmpty(file)
      .replace("\ufeff", "")
      .replace(/^\s*[#;].*|\s#.*|\r/gm, "")
      .replace(/\$\{(\w+)(?::?-([^}]*))?\}/g, (_, name: string, fallback = "") => process.env[name] ?? fallback);
    return [...(text.match(REGISTRY_SETTING) ?? []), ...(text.match(REGISTRY_TABLE) ?? [])].flatMap(hostsIn);
  });
}

function hostsIn(text: string): string[] {
  const urls = (text.match(/https?:\/\/[^\s"',|]+/g) ?? []).filter((url) => URL.canParse(url));
  return urls.map((url) => new URL(url).host).filter((host) => /^([\w.-]+|\[[\da-f:]+\])(:\d+)?$/.test(host));
}
