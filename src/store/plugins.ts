import { join } from "node:path";
import { Failure } from "../core/protocol/failure.ts";
import {
  PLUGIN_FILE,
  type PluginManifest,
  readPluginManifest,
  shellLinesOf,
} from "../core/protocol/settings/plugin.ts";
import { digest, textDigest } from "../system/files/digest.ts";
import { readTree } from "../system/files/file-tree.ts";
import { listFolder, readText } from "../system/files/files.ts";
import type { Workspace } from "./workspace.ts";

export const PLUGINS = "plugins";

export type Plugin = PluginManifest & { folder: string };

export interface Plugins {
  /** By name. */
  plugins: Plugin[];
  /** A plugin that cannot be read is passed over, so that it stops nothing else. */
  broken: { name: string; fault: string }[];
}

/** Every folder in `plugins` that has a manifest. Runs nothing. */
export function readPlugins(workspace: Workspace): Plugins {
  const found: Plugins = { plugins: [], broken: [] };
  const folders = listFolder(workspace.path(PLUGINS)).filter((entry) => entry.isDirectory());
  for (const name of folders.map((entry) => entry.name).sort()) {
    const place = `${PLUGINS}/${name}/${PLUGIN_FILE}`;
    try {
      const text = readText(workspace.path(place));
      if (text === undefined) continue;
      const manifest = readPluginManifest(text, place);
      if (manifest.name !== name)
        throw new Failure(`${place}: its name is "${manifest.name}", and its folder's is not. Make them the same.`);
      found.plugins.push({ ...manifest, folder: workspace.path(PLUGINS, name) });
    } catch (error) {
      found.broken.push({ name, fault: (error as Error).message });
    }
  }
  return found;
}

/** What the plugins would run, a line for each. A line changes when any of its plugin's files does. */
export function pluginPowers(workspace: Workspace): string[] {
  return readPlugins(workspace).plugins.flatMap((plugin) => {
    const files = [...readTree(plugin.folder)].map(([path, { data }]) => `${path} ${textDigest(data)}`);
    // Include the .env in the digest: git ignores it, but a pull can still bring one, and it affects all that runs.
    const version = digest([...files.sort(), readText(join(plugin.folder, ".env"))].join("\n"));
    return shellLinesOf(plugin).map((line) => `plugin ${plugin.name} (files ${version}) ${line}`);
  });
}
