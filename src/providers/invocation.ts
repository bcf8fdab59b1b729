import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { roundsCommand } from "../installation.ts";
import type { ProviderSettings } from "../protocol/config.ts";
import type { ProviderName } from "../protocol/role.ts";
import { agentEnvironment } from "./environment.ts";
import { readIfThere } from "./json.ts";
import type { Launch } from "./launch.ts";
import type { Command, Mode } from "./provider.ts";
import { providerOf } from "./registry.ts";
import { shellWords } from "./shell-words.ts";

/** A provider's command with all that is the same for every provider. `env` holds only what is added. */
export type Invocation = Command & { file: string };

export function invocationOf(launch: Launch, mode: Mode): Invocation {
  const { role, settings } = launch;
  const command = providerOf(role.provider).command(launch, mode, [...settings.args, ...role.args]);
  const env = { ...settings.env, ...role.env, ...command.env, ...launch.env };
  const bin = join(launch.scratch, "bin");
  return {
    ...command,
    file: command.file ?? programOf(role.provider, settings),
    env: { ...env, PATH: [bin, env.PATH ?? process.env.PATH].join(delimiter) },
    files: { ...command.files, [join(bin, "rounds")]: `#!/bin/sh\nexec ${shellWords(roundsCommand)} "$@"\n` },
  };
}

export function programOf(provider: ProviderName, settings: ProviderSettings): string {
  return settings.path ?? provider;
}

/** Writes the files that the command needs, and returns its whole environment. */
export function prepare(invocation: Invocation): NodeJS.ProcessEnv {
  for (const [path, text] of Object.entries(invocation.files)) {
    if (text !== "" && readIfThere(path) === text) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.new`, text, { mode: text.startsWith("#!") ? 0o700 : 0o600 });
    renameSync(`${path}.new`, path);
  }
  return { ...agentEnvironment(), ...invocation.env };
}
