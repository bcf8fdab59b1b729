import { spawnSync } from "node:child_process";
import { pluginEnvironment } from "../../engine/hooks/plugin-environment.ts";
import { doubtsAbout } from "../../engine/start/trust.ts";
import { EXIT, Failure } from "../../protocol/failure.ts";
import { cite } from "../../protocol/text/plain-text.ts";
import { didYouMean, wayOut } from "../../protocol/text/suggest.ts";
import { shellEnvironment } from "../../providers/access/environment.ts";
import { readPlugins } from "../../workspace/plugins.ts";
import { readSetup } from "../../workspace/setup.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { theUser } from "../caller.ts";
import { repoOf } from "../fold.ts";

export interface CommandRequest {
  plugin: string;
  command: string;
  args: string[];
  /** Throws unless the user accepts what a workspace from elsewhere would run. */
  confirm(powers: string[]): Promise<void>;
}

/** Runs a plugin's command on this terminal, and gives its exit code. */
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

  const doubt = await doubtsAbout(workspace, readSetup(workspace), await repoOf(workspace));
  if (doubt) {
    theUser(workspace, "confirm a workspace's commands");
    await request.confirm(doubt.powers);
    doubt.confirm();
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
