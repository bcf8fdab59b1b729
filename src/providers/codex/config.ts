import { homedir } from "node:os";
import { join } from "node:path";
import { parse } from "smol-toml";
import { Failure } from "../../core/protocol/failure.ts";
import { readOrEmpty } from "../../system/files/files.ts";

interface UserConfig {
  model_provider?: string;
  model_providers?: Record<string, { env_key?: string; requires_openai_auth?: boolean }>;
  mcp_servers?: Record<string, unknown>;
}

export const codexHome = (env: NodeJS.ProcessEnv): string => env.CODEX_HOME || join(homedir(), ".codex");

export function userConfig(env: NodeJS.ProcessEnv): UserConfig {
  const path = join(codexHome(env), "config.toml");
  try {
    return parse(readOrEmpty(path)) as UserConfig;
  } catch (error) {
    throw new Failure(`${path}: ${(error as Error).message.split("\n")[0]}. Codex needs this mended too.`);
  }
}

/** `-c key=value` for each setting that has a value. */
export function overrides(settings: Record<string, unknown>): string[] {
  return Object.entries(settings).flatMap(([key, value]) =>
    value === undefined ? [] : ["-c", `${key}=${inline(value)}`],
  );
}

/** TOML's strings, numbers and booleans are JSON's, except for the DEL character. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(",")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
  return `{${Object.entries(value).map(([key, item]) => `${inline(key)}=${inline(item)}`)}}`;
}
