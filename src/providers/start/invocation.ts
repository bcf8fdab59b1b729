import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { roundsCommand } from "../../installation.ts";
import { readOrEmpty, replaceFile } from "../../system/files/files.ts";
import { openFolders } from "../../system/sandbox/policy.ts";
import { agentEnvironment } from "../../system/secrets/environment.ts";
import { usesFault } from "../access/uses.ts";
import type { Launch } from "../launch.ts";
import type { Command, Mode } from "../provider.ts";
import { providerOf } from "../registry.ts";
import { type Extras, extrasOf } from "./extras.ts";

/** A provider's command with all that is the same for every provider. `env` holds only what is added. */
export type Invocation = Command & { file: string } & Pick<Extras, "references">;

/** Writes nothing. Throws a `Failure` for a launch that the provider cannot carry out. */
export function invocationOf(launch: Launch, mode: Mode): Invocation {
  const { role } = launch;
  const provider = providerOf(role.provider);
  const efforts = provider.cli?.efforts;
  if (efforts && role.effort && !efforts.includes(role.effort))
    throw new Failure(`provider ${role.provider} has no effort "${role.effort}". Use one of ${efforts.join(", ")}.`);
  const refused = usesFault(launch) ?? provider.refusal(launch);
  if (refused) throw new Failure(refused);
  const extras = extrasOf(role.provider, launch.settings, role);
  const command = provider.command(launch, mode, extras);
  const env = { ...extras.env, ...command.env, ...launch.env };
  const bin = join(launch.scratch, "bin");
  return {
    ...command,
    references: extras.references,
    file: command.file ?? extras.path ?? role.provider,
    env: { ...env, PATH: [bin, env.PATH ?? process.env.PATH].join(delimiter) },
    files: { ...command.files, [join(bin, "rounds")]: roundsScript(command, extras) },
  };
}

/**
 * The agent's `rounds` wrapper. It restores the environment, so that a run started by a lead does not pass the lead's
 * home, role or key to the team.
 */
function roundsScript(command: Command, extras: Extras): string {
  const undone = Object.keys({ ...extras.env, ...command.env }).flatMap((name) => {
    const before = process.env[name];
    if (before === undefined) return shellWords(["unset", name]);
    // The value that an extra variable replaced may be a secret, so it is never written to the script.
    return name in command.env ? shellWords(["export", `${name}=${before}`]) : [];
  });
  return ["#!/bin/sh", ...undone, `exec ${shellWords(roundsCommand)} "$@"\n`].join("\n");
}

/** Writes the files that the command needs, and returns its whole environment. */
export function prepare({ files, links = {}, env, sandbox }: Invocation): NodeJS.ProcessEnv {
  if (sandbox) openFolders(sandbox);
  for (const [path, text] of Object.entries(files)) {
    if (text !== "" && readOrEmpty(path) === text) continue;
    replaceFile(path, text, { mode: text.startsWith("#!") ? 0o700 : 0o600 });
  }
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(path), { recursive: true });
    rmSync(path, { recursive: true, force: true });
    symlinkSync(target, path);
  }
  return { ...agentEnvironment(), ...env };
}
