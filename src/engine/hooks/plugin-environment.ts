import { mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { parseEnv } from "node:util";
import { cleanLineEnds } from "../../core/protocol/text/plain-text.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { packageRoot, roundsCommand } from "../../installation.ts";
import { PLUGINS, type Plugin } from "../../store/plugins.ts";
import type { Workspace } from "../../store/workspace.ts";
import { digest } from "../../system/files/digest.ts";
import { createFile, readText } from "../../system/files/files.ts";
import { keepSecret } from "../../system/secrets/redact.ts";
import { isSecretName } from "../../system/secrets/secret-values.ts";

/** What a plugin's hooks and commands get on top of a check's environment. */
export function pluginEnvironment(workspace: Workspace, { name, folder }: Plugin): Record<string, string> {
  const state = workspace.local(PLUGINS, name);
  mkdirSync(state, { recursive: true });
  return {
    ...filledIn(join(folder, ".env")),
    PATH: [launcherFolder(workspace), process.env.PATH].join(delimiter),
    ROUNDS_PLUGIN: name,
    ROUNDS_PLUGIN_STATE: state,
    ROUNDS_WORKSPACE: workspace.root,
    ROUNDS_PROJECT: workspace.project,
    ROUNDS_NODE: process.execPath,
    ROUNDS_PACKAGE: packageRoot,
  };
}

/** A line that was left empty sets nothing, so the value can come from the shell instead. */
function filledIn(file: string): Record<string, string> {
  const given = Object.entries(parseEnv(cleanLineEnds(readText(file) ?? "")));
  const values = given.flatMap(([name, value]): [string, string][] => (value ? [[name, value]] : []));
  for (const [name, value] of values) if (isSecretName(name)) keepSecret(value);
  return Object.fromEntries(values);
}

/** A folder for the PATH, with a `rounds` that starts this installation. */
function launcherFolder(workspace: Workspace): string {
  const script = `#!/bin/sh\nexec ${shellWords([...roundsCommand])} "$@"\n`;
  const folder = workspace.local(PLUGINS, "_bin", digest(script));
  if (readText(join(folder, "rounds")) === undefined) createFile(join(folder, "rounds"), script, { mode: 0o755 });
  return folder;
}
