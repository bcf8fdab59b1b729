import type { Command } from "commander";
import { Failure } from "../core/protocol/failure.ts";

const OPEN_TO_PLUGINS = [
  "send",
  "task add",
  "task show",
  "board",
  "diff",
  "status",
  "log",
  "inbox",
  "agent list",
  "plugin list",
];

/** Restricts plugins to the commands that read and send messages. */
export function guardPlugins(_program: Command, command: Command): void {
  const plugin = process.env.ROUNDS_PLUGIN;
  const name = command.parent?.parent ? `${command.parent.name()} ${command.name()}` : command.name();
  if (plugin && name !== "help" && !OPEN_TO_PLUGINS.includes(name))
    throw new Failure(`The plugin ${plugin} cannot use rounds ${name}. A plugin has: ${OPEN_TO_PLUGINS.join(", ")}.`);
}
