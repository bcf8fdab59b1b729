import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import stripJsonComments from "strip-json-comments";
import { Failure } from "../../core/protocol/failure.ts";
import { readOrEmpty } from "../../system/files/files.ts";
import { parseJson } from "../output/json.ts";

export interface Settings {
  security?: { auth?: { selectedType?: string } };
  general?: object;
  model?: { name?: string };
  context?: { fileName?: string | string[]; includeDirectories?: string[] };
  mcp?: object;
  mcpServers?: Record<string, unknown>;
  hooks?: Record<string, unknown[]>;
  hooksConfig?: { enabled?: boolean };
  modelConfigs?: { customOverrides?: unknown[] };
  policyPaths?: string[];
}

/** The folders that store sessions. They are not linked, as each agent has its own. */
const SESSION_STORE = ["tmp", "history", "projects.json"];

export function userHome(env: NodeJS.ProcessEnv): string {
  return env.GEMINI_CLI_HOME || homedir();
}

export function settingsIn(folder: string): Settings {
  const path = join(folder, ".gemini", "settings.json");
  const settings = parseJson<Settings>(stripJsonComments(readOrEmpty(path).trim() || "{}"));
  if (!settings) throw new Failure(`${path} is not valid JSON. Gemini CLI needs this mended too.`);
  return settings;
}

/** Symlinks that give the home `own` the user's login and settings, except for the names in `replaced`. */
export function linksTo(home: string, own: string, replaced: string[]): Record<string, string> {
  const kept = namesIn(join(home, ".gemini")).filter((name) => ![...SESSION_STORE, ...replaced].includes(name));
  const paths = [...kept.map((name) => join(".gemini", name)), ".agents", ".env"];
  return Object.fromEntries(
    paths.filter((path) => existsSync(join(home, path))).map((path) => [join(own, path), join(home, path)]),
  );
}

/** The file of a session that began in another folder, where `--resume` would not look. */
export function sessionElsewhere(own: string, id: string, cwd: string): string | undefined {
  const store = join(own, ".gemini", "tmp");
  for (const project of namesIn(store).map((name) => join(store, name))) {
    const file = namesIn(join(project, "chats")).find((name) => name.includes(`-${id.slice(0, 8)}.json`));
    if (file && readOrEmpty(join(project, ".project_root")).trim() !== cwd) return join(project, "chats", file);
  }
  return undefined;
}

const namesIn = (folder: string) => (existsSync(folder) ? readdirSync(folder) : []);
