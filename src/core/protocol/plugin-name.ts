import { MAX_NAME_LENGTH } from "./limits.ts";

const PREFIX = "plugin_";

export const PLUGIN_NAME = new RegExp(`^[a-z][a-z0-9-]{0,${MAX_NAME_LENGTH - PREFIX.length - 1}}$`);

/** The name that a plugin's messages are from. */
export const pluginSender = (plugin: string): string => `${PREFIX}${plugin}`;

export const isPluginSender = (name: string): boolean => name.startsWith(PREFIX);
