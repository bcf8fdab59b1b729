import { join } from "node:path";
import { readJson } from "../../system/files/files.ts";
import { claudeFolder } from "../../system/files/folders.ts";
import type { Launch } from "../launch.ts";

interface Settings {
  disableAllHooks?: unknown;
  allowManagedHooksOnly?: unknown;
  hooks?: Record<string, unknown>;
  permissions?: { deny?: unknown };
  sandbox?: { excludedCommands?: unknown };
}

/** What rounds has to know of the user's and the project's own Claude Code settings. */
export interface OwnSettings {
  hasStopHooks: boolean;
  /** Whether any hook runs as a session or an exchange begins or ends. */
  hasSessionHooks: boolean;
  /** Patterns of the commands that those settings take out of the sandbox. */
  unsandboxed: string[];
  /** The deny rules in the checkout's `settings.local.json`, which a work folder lacks. */
  localDeny: string[];
}

const MANAGED = ["/etc/claude-code", "/Library/Application Support/ClaudeCode"];

export function ownSettings({ cwd, project = cwd }: Launch, env: NodeJS.ProcessEnv): OwnSettings {
  const read = (...path: string[]): Settings => readJson<Settings>(join(...path)) ?? {};
  const ofProject = ["settings.json", "settings.local.json"].map((name) => read(cwd, ".claude", name));
  const local = read(project, ".claude", "settings.local.json");
  const others = [read(claudeFolder(env), "settings.json"), ...MANAGED.map((at) => read(at, "managed-settings.json"))];
  return {
    hasStopHooks: hasHooks(ofProject, "Stop"),
    hasSessionHooks: hasHooks([...ofProject, ...others], "SessionStart", "UserPromptSubmit", "Stop"),
    unsandboxed: [...ofProject, local, ...others].flatMap(({ sandbox }) => texts(sandbox?.excludedCommands)),
    localDeny: project === cwd ? [] : texts(local.permissions?.deny),
  };
}

const hasHooks = (files: Settings[], ...events: string[]): boolean =>
  files.some(({ hooks }) => events.some((event) => Array.isArray(hooks?.[event]) && hooks[event].length > 0));

/** An administrator's settings override ours, so if they disable hooks we can only warn. */
export function hooksWarning(folders: string[] = MANAGED): string | undefined {
  const file = folders
    .map((folder) => join(folder, "managed-settings.json"))
    .find((path) => {
      const { disableAllHooks, allowManagedHooksOnly } = readJson<Settings>(path) ?? {};
      return disableAllHooks === true || allowManagedHooksOnly === true;
    });
  return (
    file &&
    `${file} turns off the hooks that rounds gives Claude Code. Agents will be denied some commands, each turn costs one more request, and your own allow rules can open a read-only turn`
  );
}

/** Keeps only the strings: one value of a wrong type would make Claude Code drop all our settings. */
const texts = (list: unknown): string[] => (Array.isArray(list) ? list.filter((item) => typeof item === "string") : []);
