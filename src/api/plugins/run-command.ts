import { spawnSync } from "node:child_process";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { cite } from "../../core/protocol/text/plain-text.ts";
import { didYouMean, wayOut } from "../../core/protocol/text/suggest.ts";
import { pluginEnvironment } from "../../engine/hooks/plugin-environment.ts";
import { untrustedPowers } from "../../engine/start/trust.ts";
import { readPlugins } from "../../store/plugins.ts";
import { loadSettings } from "../../store/settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import { shellEnvironment } from "../../system/secrets/environment.ts";
import { theUser } from "../caller.ts";
import { repoOf } from "../repo.ts";

export interface CommandRequest {
  plugin: string;
  command: string;
  args: string[];
  /** Throws unless the user accepts what a workspace from elsewhere would run. */
  confirm(powers: string[]): Promise<void>;
}

/** Runs a plugin's command on this terminal, and returns its exit code. */
export async function runPluginCommand(workspace: Workspace, request: CommandRequest): Promise<number> {
  const { plugins, broken } = readPlugins(workspace);
  const plugin = plugins.find(({ name }) => name === request.plugin);
  if (!plugin) {
    const hint = didYouMean(
      request.plugin,
      plugins.map(({ name }) => name),
    );
    const fault = broken.find(({ name }) => name === request.plugin)?.fault;
    throw new Failure(fault ?? `There is no plugin ${cite(request.plugin)} here.${hint} See: rounds plugin list`);
  }
  const commands = new Map(Object.entries(plugin.commands));
  const line = commands.get(request.command)?.run;
  if (!line) {
    const hint = commands.size > 0 ? wayOut(request.command, [...commands.keys()]) : "";
    throw new Failure(`The plugin ${plugin.name} has no command ${cite(request.command)}.${hint}`, EXIT.usage);
  }

  const untrusted = await untrustedPowers(workspace, loadSettings(workspace), await repoOf(workspace));
  if (untrusted) {
    theUser(workspace, "confirm a workspace's commands");
    await request.confirm(untrusted.powers);
    untrusted.confirm();
  }
  // The arguments reach the line as "$@" and are never read as shell code.
  const script = /\$\{?[@*1-9]/.test(line) ? line : `${line.trimEnd()} "$@"`;
  const { status, error } = spawnSync("/bin/sh", ["-c", script, request.command, ...request.args], {
    cwd: plugin.folder,
    env: { ...shellEnvironment(), ...pluginEnvironment(workspace, plugin) },
    stdio: "inherit",
  });
  if (error) throw error;
  return status ?? EXIT.interrupted;
}
